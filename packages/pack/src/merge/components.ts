// A pack that a component claims: all that is in it becomes that component's.
import { CHECKS, EVIDENCE_KINDS, pathsOfCopies, readCopy } from "@evidence/core/internal";
import type { Assembly } from "../assembly";
import type { SourcePack } from "./sources";

/** Its tests are marked as they are placed. What names a component already keeps that. */
export async function markComponent(merged: Assembly, { container, label, component }: SourcePack): Promise<void> {
  for (const kind of component === undefined ? [] : EVIDENCE_KINDS) {
    const [key, mark] = kind === CHECKS ? ["checks", { components: [component] }] : [kind.entries?.key, { component }];
    if (key === undefined) continue;
    for (const path of pathsOfCopies(kind, container)) {
      const copy = await readCopy(kind, container, path);
      if (copy.state !== "read") continue;
      const file: Record<string, object[]> = Object(copy.value);
      const marked = { ...file, [key]: file[key]?.map((entry) => ({ ...mark, ...entry })) };
      merged.replace(path.replace("/", `/${label}/`), `${JSON.stringify(marked)}\n`);
    }
  }
}
