import { readdirSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import {
  contextNeeds,
  matchesNothing,
  type PolicyProblems,
  type Problem,
  UsageError,
  unknownOwners,
} from "@evidence/core/internal";
import {
  defaultFile,
  POLICY_FILE,
  type Repository,
  readSchema,
  readWritten,
  slashed,
  spellingsOf,
} from "@evidence/host";
import { lintCatalog, type ParsedPolicy, parsePolicy } from "@evidence/policy/internal";
import { lintChecks } from "@evidence/run";
import { listOf } from "../options/types";
import { Components } from "../pipeline/components/components";
import { thisMachine } from "../pipeline/machine";
import { ownersInWorkTree } from "../pipeline/rules/owners";

const CHECKS_NAME = /\.checks\.ya?ml$/;

/** The problems of each policy or checks file. The catalog is listed too if it is invalid, or is all there is. */
export function lintFiles(named: readonly string[], catalogPath?: string): PolicyProblems[] {
  const paths = named.length > 0 ? named : listOf(defaultFile(POLICY_FILE));
  if (paths.length === 0 && !catalogPath) {
    throw new UsageError(
      `no policy is named, and there is no ${POLICY_FILE} here`,
      "Name the policy, or write one with `evidence init`.",
    );
  }
  const { catalog, diagnostics = [] }: Partial<ReturnType<typeof lintCatalog>> = catalogPath
    ? lintCatalog(readWritten(catalogPath, "the catalog"), { source: catalogPath })
    : {};
  const ofCatalog = catalogPath && (!catalog || paths.length === 0) ? [{ source: catalogPath, diagnostics }] : [];
  const isChecks = (source: string) => CHECKS_NAME.test(source);
  const policies = paths.filter((source) => !isChecks(source));
  const parsed = new Map(
    (policies.length > 0 ? policies : listOf(defaultFile(POLICY_FILE))).map((source) => [
      source,
      parsePolicy(readWritten(source, "the policy"), { source, readSchema }),
    ]),
  );
  const names = [...parsed.values()].flatMap(({ policy }) => Object.keys(policy?.components ?? {}));
  const ofFiles = paths.map((source) => {
    const own = isChecks(source) ? undefined : parsed.get(source);
    const diagnostics = own
      ? own.lint(catalog ?? undefined, problemsInProject(own))
      : lintChecks(readWritten(source, "the checks file"), source, names.length > 0 ? names : undefined);
    return { source, diagnostics };
  });
  return [...ofCatalog, ...ofFiles];
}

/** Those that only the project's files show. A policy with the usual name has its paths from its own folder. */
function problemsInProject({ policy, source }: ParsedPolicy): Problem[] {
  if (!policy) return [];
  const { cwd, repository } = thisMachine();
  const root = spellingsOf(POLICY_FILE).includes(basename(source)) ? dirname(resolve(cwd, source)) : cwd;
  const project = repository.at(root);
  const empty = Components.of([policy], cwd, root)?.withoutFiles(project.atTop().cwd, filesOf(project)) ?? [];
  const owners = contextNeeds(policy).has("owners") ? unknownOwners(policy, [ownersInWorkTree(project)]) : [];
  return [...empty.map(matchesNothing), ...owners];
}

const filesOf = (project: Repository): string[] =>
  project.top() === undefined
    ? readdirSync(project.cwd, { recursive: true, encoding: "utf8" }).map(slashed)
    : project.names();
