import type { Problem } from "../base/diagnostic";
import { type Gate, isPolicyDocument, type Waiver } from "../base/generated/policy";
import type { Policy } from "../base/policy";
import { mayBeCut, type Path, shapeProblems, under } from "../base/shape";
import { groupedBy, isRecord } from "../base/values";
import type { KnownCatalog } from "../gates/kind";
import { gateProblems } from "../gates/kinds";
import { perProblems } from "../gates/per-component";
import { contradictions, thresholdsOf } from "../gates/threshold";
import { componentProblems, madeTwice } from "./lint-components";
import { unknownNamesIn } from "./lint-names";
import { unmetRequirement } from "./requires";
import { waiverProblems } from "./waivers";

const WAIVER_HINT = "A waiver looks like `{tests: refund*, reason: The sandbox is down, until: 2026-04-30}`.";

/** Every problem of a policy at once: its shape, and the meaning of each part whose shape is right. */
export function checkPolicy(document: unknown, catalog: KnownCatalog): Problem[] {
  const shape = shapeProblems(isPolicyDocument, document).map(({ unknownKey, ...problem }): Problem => {
    const isThreshold = problem.path[0] === "gates" && isThresholdValue(document, problem.path);
    const ofValue = isThreshold ? "policy.value_type" : "policy.schema";
    return {
      code: unknownKey ? "policy.unknown_key" : ofValue,
      ...problem,
      hint: problem.hint ?? (problem.path[0] === "waivers" ? WAIVER_HINT : undefined),
    };
  });
  if (!isRecord(document) || mayBeCut(shape)) return shape;

  const faulty = new Set(shape.map(({ path }) => path.slice(0, 3).join("/")));
  const gates = wellFormedEntries<Gate>(document, "gates", faulty);
  const waivers = wellFormedEntries<Waiver>(document, "waivers", faulty);
  const isMisshapen = shape.some(({ path }) => path[0] === "components");
  const components = isMisshapen ? {} : ((document.components as Policy["components"]) ?? {});
  const names = Object.keys(components);
  const canRequire = !shape.some(({ path }) => path[0] === "requires");
  return [
    ...shape,
    ...(canRequire ? requiresProblems(document.requires as Policy["requires"], catalog) : []),
    ...duplicates(gates),
    ...componentProblems(components),
    ...madeTwice(gates, components),
    ...gates.flatMap(([index, gate]) =>
      under(
        ["gates", index],
        [
          ...unknownNamesIn(gate, "component", names),
          ...perProblems(gate, "components" in document, catalog),
          ...gateProblems(gate, catalog),
        ],
      ),
    ),
    ...contradictions(
      gates.flatMap(([index, gate]) => {
        const [threshold, another] = thresholdsOf(gate);
        return gate.id && gate.metric && threshold && !another && !gate.unless
          ? [[index, gate, threshold] as const]
          : [];
      }),
    ),
    ...waivers.flatMap(([index, waiver]) => under(["waivers", index], waiverProblems(waiver))),
  ];
}

/** A scalar where a threshold belongs is a wrong value; anything else there is a wrong shape. */
function isThresholdValue(document: unknown, path: Path): boolean {
  const value = path.reduce((parent, key) => Reflect.get(Object(parent), key), document);
  const keys = path.length === 3 ? ["equals", "eq", "min", "max"] : ["range", "in"];
  return path.length <= 4 && keys.includes(String(path[2])) && typeof value !== "object";
}

/** The entries of a list, each without the fields that have the wrong shape. */
function wellFormedEntries<T>(document: Record<string, unknown>, list: string, faulty: Set<string>): [number, T][] {
  const items: unknown[] = Array.isArray(document[list]) ? document[list] : [];
  const wellFormed = (item: object, index: number) =>
    Object.fromEntries(Object.entries(item).filter(([key]) => !faulty.has(`${list}/${index}/${key}`))) as T;
  return items.flatMap((item, index): [number, T][] => (isRecord(item) ? [[index, wellFormed(item, index)]] : []));
}

function duplicates(gates: [number, Partial<Gate>][]): Problem[] {
  const repeats = [...groupedBy(gates, ([, { id }]) => id)].flatMap(([, ...later]) => later);
  return repeats.flatMap(([index, { id }]): Problem[] =>
    id === undefined
      ? []
      : [{ code: "policy.duplicate_gate", path: ["gates", index, "id"], message: `there is already a gate \`${id}\`` }],
  );
}

function requiresProblems(requires: Policy["requires"], catalog: KnownCatalog): Problem[] {
  const message = unmetRequirement(requires, catalog ?? undefined);
  if (!message) return [];
  const path = ["requires"];
  return [
    catalog === undefined
      ? { code: "policy.catalog_needed", path, message: "`requires` cannot be checked without a catalog" }
      : { code: "policy.catalog_required", path, message },
  ];
}
