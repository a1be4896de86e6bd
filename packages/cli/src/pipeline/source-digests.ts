// What a change keeps of its files' text, so that the page can tell whether the work tree still has it.
import { createHash } from "node:crypto";
import type { Change } from "@evidence/core/internal";
import type { ChangeWithTexts } from "@evidence/host";

/** Files that are there to hold a secret, in forms that the mask may not know. Code that handles secrets is not one. */
const SECRET_FILES = [
  /(^|\/)\.env(rc|[._-].*)?$|\.env$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|token|tfvars(\.json)?|tfstate(\.backup)?|kubeconfig)$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)\w*|\.(npmrc|yarnrc\.yml|pypirc|netrc|pgpass|htpasswd|git-credentials|dev\.vars)|kubeconfig|auth\.json)$/i,
  /(^|[/._-])(secrets?|creds|credentials?|passwords?|token|service[_-]?account)([._-][^/]*)?\.(json|ya?ml|toml|ini|conf|cfg|txt|properties|xml)$/i,
  /(^|\/)\.?(secrets?|credentials)(\/[^./]+|\/[^/]+\.(json|ya?ml|txt))?$|(^|\/)\.(git|ssh|aws|kube|docker|gnupg)\//i,
];

export const mayHoldSecret = (path: string) => SECRET_FILES.some((pattern) => pattern.test(path));

export const digestOf = (text: string) => createHash("sha256").update(text).digest("hex");

/** A hash of a short secret could be guessed from, so its file has none. */
export function digestsOf({ change, versionsOf }: ChangeWithTexts): Change["digests"] {
  return change.files.flatMap((file) => {
    if (file.status === "deleted" || file.edits.length === 0 || mayHoldSecret(file.path)) return [];
    const text = versionsOf(file)?.after();
    return text === undefined ? [] : { path: file.path, sha256: digestOf(text) };
  });
}
