import { ContainerError } from "../container/error";
import { UsageError } from "../errors";
import type { Profile, ValidationReport } from "../facts";
import { reportOf } from "../pack/inspection";
import type { OnProgress } from "../pack/results";
import { validatePack } from "../pack/validate";
import { shown } from "../shape";
import { withPack } from "./open";

export function parseProfile(name: unknown): Profile {
  if (name === "L0" || name === "L1") return name;
  throw new UsageError(`there is no profile ${shown(name)}`, "The profiles are L0 and L1.");
}

export async function validateAt(path: string, profile: Profile, onProgress?: OnProgress): Promise<ValidationReport> {
  try {
    return await withPack(path, (container) => validatePack(container, { profile, onProgress }));
  } catch (error) {
    if (error instanceof ContainerError) return reportOf(profile, null, [error.diagnostic]);
    throw error;
  }
}

/** Checks a live pack, a sealed one, or one at an http(s) URL. Rejects only if there is nothing there to check. */
export const validate = async (path: string, { profile }: { profile?: Profile } = {}): Promise<ValidationReport> =>
  validateAt(path, parseProfile(profile ?? "L0"));
