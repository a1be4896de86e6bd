// Which of a run's components ran, and which were carried from an earlier run.
import { type CarriedParts, isStoredComponents, type StoredComponents } from "../base/generated/components";
import type { Loaded } from "../base/pack";
import { distinctBy } from "../base/values";
import type { EvidenceKind } from "./kind";

export type RunComponents = Omit<StoredComponents, "evidence_components" | "parts">;

export interface ComponentFacts {
  components?: Loaded<RunComponents>;
}

export const componentsOf = ({ components }: ComponentFacts): RunComponents | undefined =>
  components?.state === "read" ? components.value : undefined;

/** Shards have each run some components. What one of them ran is carried for none. */
function united([first, ...others]: [StoredComponents, ...StoredComponents[]]): StoredComponents {
  if (others.length === 0) return first;
  const copies = [first, ...others];
  const ran = new Set(copies.flatMap((copy) => copy.ran));
  const notRun = ({ carried }: StoredComponents) => carried?.components.filter((name) => !ran.has(name)) ?? [];
  const fullest = copies.reduce((a, b) => (notRun(b).length > notRun(a).length ? b : a));
  const carried = notRun(fullest);
  const reason = "was carried from different runs by different packs";
  const missing = copies
    .flatMap((copy) => [...copy.missing, ...notRun(copy).map((name) => ({ name, reason }))])
    .filter(({ name }) => !ran.has(name) && !carried.includes(name));
  return {
    ...fullest,
    tree: copies.every(({ tree }) => tree === first.tree) ? first.tree : null,
    ran: [...ran],
    missing: distinctBy(missing, ({ name }) => name),
    carried: carried.length > 0 ? fullest.carried && { ...fullest.carried, components: carried } : undefined,
  };
}

export interface CarriedFacts extends ComponentFacts {
  /** Until they have joined the run's own. They may hold more components than are carried. */
  carriedParts?: CarriedParts;
}

export const COMPONENTS: EvidenceKind<StoredComponents, CarriedFacts> = {
  path: "components/components.json",
  versionKey: "evidence_components",
  validator: () => isStoredComponents,
  unite(copies) {
    if (copies.state !== "read") return copies.state === "absent" ? {} : { components: copies };
    const [first, ...others] = copies.value;
    if (!first) return {};
    const { evidence_components: _, parts, ...value } = united([first, ...others]);
    return { components: { state: "read", value }, carriedParts: parts };
  },
};
