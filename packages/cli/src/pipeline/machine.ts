import type { Mask } from "@evidence/core/internal";
import { type Env, FORGE_TOKENS, maskerFor, Repository } from "@evidence/host";

/** Tells each check the folder whose run it is part of. */
export const CHECKING_VARIABLE = "EVIDENCE_CHECKING";

/** Where a command runs. It is read from the process here, once. */
export interface Machine {
  cwd: string;
  /** For whatever the command starts: without the signing key and the forge's token. */
  env: Env;
  /** With them, for the command's own calls to the forge. */
  ownEnv: Env;
  repository: Repository;
  mask: Mask;
}

/** @param sign the value of `--sign`. */
export function thisMachine(sign?: string): Machine {
  const cwd = process.cwd();
  const ownEnv = { ...process.env };
  const names = [...FORGE_TOKENS, ...(sign?.startsWith("env:") ? [sign.slice("env:".length)] : [])];
  const secrets = names.flatMap((name) => ownEnv[name]?.trim() || []);
  // By value, since CI may hold one secret under several names, or in a URL.
  const holdsSecret = (value = "") =>
    secrets.some((secret) => (secret.length < 8 ? value.trim() === secret : value.includes(secret)));
  const env = Object.fromEntries(Object.entries(ownEnv).filter(([, value]) => !holdsSecret(value)));
  return { cwd, env, ownEnv, repository: new Repository(cwd, env), mask: maskerFor(ownEnv, secrets) };
}
