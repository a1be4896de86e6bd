// The components of a workspace, for its policy.

import { posix } from "node:path";
import { groupedBy } from "@evidence/core/internal";
import type { Project } from "../toolchains/project";
import type { Draft } from "./draft";
import { freeName, slug } from "./names";
import { asGlob, isUnder, type Package } from "./packages";

export interface Component {
  name: string;
  paths: string[];
  dependsOn: string[];
  packages: Package[];
}

/** None, unless two or more can be told apart. */
export function componentsOf({ packages, checks }: Draft): Component[] {
  const checked = new Set(checks.flatMap((check) => check.package ?? []));
  const needed = new Set([...checked].flatMap(({ reach }) => [...reach]));
  // Whatever changes in a circle may break all of it, so it is one component.
  const circles = [
    ...groupedBy(needed, (one) => packages.find((other) => one.reach.has(other) && other.reach.has(one))),
  ];
  const components: Component[] = [];
  function add(wanted: string, paths: string[], packages: Package[]): void {
    const name = freeName(wanted, (name) => components.some((other) => other.name === name));
    components.push({ name, paths: [...new Set(paths)], packages, dependsOn: [] });
  }
  for (const circle of circles) {
    const name = circle.length > 2 ? `${circle[0].label}-and-others` : circle.map(({ label }) => label).join("-and-");
    add(name, pathsOf(circle, needed, checked), circle);
  }
  // A change to one of the others affects nothing. They are named by their common folder, so that they may come and go.
  const others = packages.filter(
    (one) => !needed.has(one) && ![...needed].some(({ folder }) => folder !== "." && isUnder(one.folder, folder)),
  );
  for (const group of groupedBy(others, (one) => commonFolder(one, others, needed))) {
    const folder = commonFolder(group[0], others, needed);
    if (folder === group[0].folder) add(group[0].label, pathsOf(group, needed, checked), group);
    else add(slug(folder) || "others", [`${asGlob(folder)}/**`], group);
  }
  for (const component of components.slice(0, circles.length)) {
    const used = new Set(component.packages.flatMap(({ uses }) => [...uses]));
    const dependencies = components.filter(
      (other) => other !== component && other.packages.some((one) => used.has(one)),
    );
    component.dependsOn = dependencies.map(({ name }) => name);
  }
  return checked.size > 0 && components.length > 1 ? components : [];
}

/** The first folder of its path, if that holds only examples and the like. Otherwise its own. */
function commonFolder({ folder }: Package, others: readonly Package[], needed: ReadonlySet<Package>): string {
  const [first = folder] = folder.split("/");
  const isIn = (one: Package) => one.folder === first || isUnder(one.folder, first);
  const isShared = [...needed].some((one) => isIn(one) || one.paths.some((glob) => isUnder(glob, first)));
  const inside = others.filter(isIn);
  return !isShared && inside.length > 1 && inside.every(({ isIdle }) => isIdle) ? first : folder;
}

/** A package inside another is left out of it, unless the outer one's checks may read it. */
function pathsOf(own: readonly Package[], needed: ReadonlySet<Package>, checked: ReadonlySet<Package>): string[] {
  const holds = (outer: Package, inner: Package) => outer.folder !== "." && isUnder(inner.folder, outer.folder);
  const isApart = (outer: Package, inner: Package) =>
    outer.workspace === inner.workspace &&
    !own.some((one) => one === inner || holds(inner, one)) &&
    !(checked.has(outer) && outer.workspace.reachesNested);
  const apart = [...needed].filter((inner) => {
    const outers = own.filter((outer) => holds(outer, inner));
    return outers.length > 0 && outers.every((outer) => isApart(outer, inner));
  });
  return [...own.flatMap(({ paths }) => paths), ...apart.flatMap(({ paths }) => paths.map((glob) => `!${glob}`))];
}

const pattern = (text: string) => text.replace(/[^\w/@ -]/g, (char) => (char === "." ? "[.]" : "."));
function anyOf(texts: readonly string[]): string {
  const patterns = [...new Set(texts)].map(pattern);
  return patterns.length > 1 ? `(${patterns.join("|")})` : patterns.join("");
}

const matches = (pattern: string) => `source.path.matches('${pattern}')`;

/**
 * A `where` for the files that would bring tests which no check runs: the manifest of a new package beside those that
 * have checks, and a test in a package that has none.
 */
export function uncheckedFiles({ packages, checks }: Draft, project: Project): string {
  const checked = packages.filter((one) => checks.some((check) => check.package === one));
  const conditions = [...groupedBy(checked, ({ workspace }) => workspace)].flatMap((same) => {
    const { workspace } = same[0];
    const parents = same.map(({ folder }) => `${posix.dirname(folder)}/`.replace(/^\.\//, ""));
    const manifests = `^${anyOf(parents)}[^/]+/${pattern(workspace.manifest)}$`;
    const outsiders = project
      .files()
      .filter(
        (path) => new RegExp(manifests).test(path) && !packages.some(({ folder }) => folder === posix.dirname(path)),
      );
    const isNew = [
      "source.component == ''",
      matches(manifests),
      ...(outsiders.length > 0 ? [`!${matches(`^${anyOf(outsiders)}$`)}`] : []),
    ];
    const untested = packages.filter(
      (one) =>
        one.workspace === workspace &&
        !(one.isIdle || one.hasTests) &&
        !packages.some(({ folder }) => isUnder(folder, one.folder)) &&
        !checks.some((check) => check.package === one && check.role === "test"),
    );
    const tests = `^${anyOf(untested.map(({ folder }) => folder))}/(.*/)?(${workspace.testFile})`;
    return [isNew.join(" && "), ...(untested.length > 0 ? [matches(tests)] : [])];
  });
  return conditions.join(" || ");
}
