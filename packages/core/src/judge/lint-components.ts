import { ComponentMap, type Definitions, globsOf } from "../base/component-map";
import { cyclesIn } from "../base/cycles";
import type { Problem } from "../base/diagnostic";
import { UsageError } from "../base/errors";
import type { Gate } from "../base/generated/policy";
import { normalizedGlob, refuseSlowGlob } from "../base/glob";
import { type Path, shown } from "../base/shape";
import { clip } from "../base/text";
import { unknownName } from "./lint-names";

/** Each text under a key of a component, with its place. */
function textsOf(definitions: Definitions, name: string, key: "paths" | "reports" | "depends_on") {
  const [written = [], at] = [definitions[name]?.[key], ["components", name, key]];
  return [written].flat().map((text, index) => ({ text, path: Array.isArray(written) ? [...at, index] : at }));
}

/** For components of the right shape. */
export function componentProblems(definitions: Definitions): Problem[] {
  const names = Object.keys(definitions);
  const needs = new Map(names.map((name) => [name, textsOf(definitions, name, "depends_on")]));
  const unknown = [...needs.values()].flat().filter(({ text }) => !needs.has(text));
  const badGlobs = names
    .flatMap((name) => [...textsOf(definitions, name, "paths"), ...textsOf(definitions, name, "reports")])
    .flatMap(globProblem);
  return [
    ...badGlobs,
    ...unknown.map(({ text, path }) => unknownName("component", text, names, path)),
    ...cyclesIn(needs).map(
      ({ edge, nodes }): Problem => ({
        code: "policy.component_cycle",
        path: edge.path,
        message: `the components form a circle: ${clip(nodes.join(" depends on "), 300)}`,
      }),
    ),
    ...(badGlobs.length > 0 ? [] : overlaps(new ComponentMap(definitions))),
  ];
}

function globProblem({ text, path }: { text: string; path: Path }): Problem | [] {
  const [glob = ""] = globsOf(text);
  if (/^!*\s*$|\0|^!?\/|\\\w/.test(glob)) {
    const hint = "Write a path or a glob from the root, with forward slashes, as in `packages/web/**`.";
    return { code: "policy.schema", path, message: `${shown(text)} is not a glob`, hint };
  }
  try {
    refuseSlowGlob(`${normalizedGlob(glob)}/**`);
    return [];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { code: "policy.schema", path, message: error.message, hint: error.hint };
  }
}

/** Each glob is tried as a path. An overlap that only some names fall into shows when such a report is read. */
function overlaps(map: ComponentMap): Problem[] {
  const told = new Set<string>();
  return map.names.toReversed().flatMap((name) =>
    textsOf(map.definitions, name, "reports").flatMap(({ text, path }) => {
      const claiming = map.claiming(
        globsOf(text)
          .join()
          .replace(/\*+|\?/g, "\u{fffd}"),
      );
      const other = claiming.find((one) => one !== name && !told.has(`${one} ${name}`));
      if (other === undefined || !claiming.includes(name)) return [];
      told.add(`${name} ${other}`);
      return { ...claimedTwice(text, name, other), path };
    }),
  );
}

export const claimedTwice = (report: string, name: string, other: string): Problem => ({
  code: "policy.report_claimed_twice",
  path: ["components", name, "reports"],
  message: `both \`${name}\` and \`${other}\` claim the reports at ${shown(report)}`,
});

/** The components that none of the project's `files` is in. */
export function emptyComponents(map: ComponentMap, files: Iterable<string>): string[] {
  const empty = new Set(map.names);
  for (const path of files) {
    if (empty.size === 0) break;
    for (const name of map.containing(path)) empty.delete(name);
  }
  return [...empty];
}

export const matchesNothing = (name: string): Problem => ({
  code: "policy.component_empty",
  path: ["components", name, "paths"],
  message: `the paths of \`${name}\` match no file`,
});

/** A gate that `per` makes may not have the id of another. */
export function madeTwice(gates: [number, Gate][], definitions: Definitions): Problem[] {
  const making = new Set(gates.flatMap(([, { id, per }]) => (per ? id : [])));
  return gates.flatMap(([index, { id = "", per }]): Problem | [] => {
    const [, maker = "", name = ""] = /^(.*)\.([^.]*)$/.exec(id) ?? [];
    if (per || !making.has(maker) || !Object.hasOwn(definitions, name)) return [];
    const message = `the gate \`${maker}\` makes a gate \`${id}\` too`;
    return { code: "policy.duplicate_gate", path: ["gates", index, "id"], message };
  });
}
