// What a merge of packs still needs, to say which components ran and to hold those that are carried.
import { CHECKS, COMPONENTS, type Container, componentsOf, readCopies, readPack } from "@evidence/core/internal";
import type { Complete } from "./components";

/** @param claimed the components that claim a pack by its path. Other packs may say themselves what they hold. */
export const completingPacks =
  (claimed: readonly string[], complete: Complete) =>
  async (merged: Container): Promise<Map<string, unknown>> => {
    const files = new Map<string, unknown>();
    const own = componentsOf(COMPONENTS.unite(await readCopies(COMPONENTS, merged)));
    if (claimed.length === 0 && !own?.missing.length) return files;
    // A pack is all of its component's run.
    const reports = new Map([...claimed, ...(own?.ran ?? [])].map((name) => [name, { has: () => true }]));
    const { components, checks = [] } = (await complete({ reports, checks: [] }, () => readPack(merged))) ?? {};
    if (components) files.set(COMPONENTS.path, components);
    if (checks.length > 0) files.set(CHECKS.path, { evidence_checks: 1, checks });
    return files;
  };
