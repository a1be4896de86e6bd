// Makes a CI's checkout fit to be judged.
import { UsageError } from "@evidence/core/internal";
import { ciCommits } from "../forge/ci";
import type { Login } from "../forge/job";
import type { Repository } from "./repository";

/** The baseline is the run of the base, or of an ancestor that differs from it only in docs. */
const DEPTH = 100;

/** Gives the token to git when the server asks for it, so that it is in no file and no command line. */
export function withLogin(repository: Repository, { server, user, token }: Login): Repository {
  if (!token) return repository;
  const [count, key] = [Number(repository.env.GIT_CONFIG_COUNT ?? 0), `credential.${server}.helper`];
  return repository.at(repository.cwd, {
    EVIDENCE_GIT_TOKEN: token,
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_COUNT: String(count + 2),
    // An empty helper turns off the machine's own, which might store the token.
    [`GIT_CONFIG_KEY_${count}`]: key,
    [`GIT_CONFIG_VALUE_${count}`]: "",
    [`GIT_CONFIG_KEY_${count + 1}`]: key,
    [`GIT_CONFIG_VALUE_${count + 1}`]: `!f() { echo username=${user}; echo "password=$EVIDENCE_GIT_TOKEN"; }; f`,
  });
}

/** In a container the checkout belongs to another user. Older gits take this setting only from the user's own file. */
export function trustCheckout(repository: Repository): void {
  const refusal = repository.at(repository.cwd, { LC_ALL: "C" }).whyUnusable() ?? "";
  const [, top] = /(?:dubious ownership in repository at|unsafe repository \() ?'(.+)'/.exec(refusal) ?? [];
  if (top) repository.ask(["config", "--global", "--add", "safe.directory", top]);
}

/** Fetches the base that the CI names, and the commits since. Throws a `UsageError` if it cannot. */
export function fetchBase(repository: Repository, head: string): void {
  const { base, target } = ciCommits(repository.env);
  const tip = base ?? (target && `refs/remotes/origin/${target}`);
  const refspec = base ?? (target && `+refs/heads/${target}:${tip}`);
  function fetch(...flags: string[]) {
    const alone = ["--quiet", "--no-tags", "--no-recurse-submodules"];
    const result = repository.run(["fetch", ...alone, ...flags, "origin", head, ...(refspec ? [refspec] : [])]);
    if (!result.ok) throw new UsageError(`the base cannot be fetched: ${result.error}`, "Check out the whole history.");
  }
  if (repository.isShallow()) fetch(`--depth=${DEPTH}`);
  else if (tip && !repository.commit(tip)) fetch();
  // A scan reads every commit since the base, and one at the clone's edge seems to have no parent.
  const reachesEdge = tip && repository.text(["rev-list", "--max-parents=0", head, `^${tip}`]);
  if (reachesEdge && repository.isShallow()) fetch("--unshallow");
}
