/** Files that are there to hold a secret, in forms that the mask may not know. Code that handles secrets is not one. */
const SECRET_FILES = [
  /(^|\/)\.env(rc|[._-].*)?$|\.env$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|token|tfvars(\.json)?|tfstate(\.backup)?|kubeconfig)$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)\w*|\.(npmrc|yarnrc\.yml|pypirc|netrc|pgpass|htpasswd|git-credentials|dev\.vars)|kubeconfig|auth\.json)$/i,
  /(^|[/._-])(secrets?|creds|credentials?|passwords?|token|service[_-]?account)([._-][^/]*)?\.(json|ya?ml|toml|ini|conf|cfg|txt|properties|xml)$/i,
  /(^|\/)\.?(secrets?|credentials)(\/[^./]+|\/[^/]+\.(json|ya?ml|txt))?$|(^|\/)\.(git|ssh|aws|kube|docker|gnupg)\//i,
];

export const mayHoldSecret = (path: string) => SECRET_FILES.some((pattern) => pattern.test(path));
