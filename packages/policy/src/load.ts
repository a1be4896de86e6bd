import {
  type Catalog,
  canonicalHash,
  checkPolicy,
  type Diagnostic,
  isRecord,
  type KnownCatalog,
  messageOf,
  type Policy,
  type PolicyDocument,
  type PolicyProblems,
  PolicyUsageError,
  type Problem,
  sha256Hex,
  stopsJudging,
} from "@evidence/core/internal";
import { type Content, readDocument } from "./document";

export interface PolicyInput {
  content: Content;
  path?: string;
}

/** `policy` is null if there is an error. What depends on a catalog is checked when it is judged. */
export function loadPolicy(text: Content, options?: LoadOptions): { policy: Policy | null; diagnostics: Diagnostic[] } {
  const { policy, lint } = parsePolicy(text, options);
  return { policy, diagnostics: lint(undefined).filter(({ code }) => code !== "policy.catalog_needed") };
}

export const lintPolicy = (text: Content, options: LoadOptions & { catalog?: Catalog | null } = {}): Diagnostic[] =>
  parsePolicy(text, options).lint(options.catalog ?? undefined);

const parsePolicies = (inputs: readonly PolicyInput[], readSchema?: LoadOptions["readSchema"]): ParsedPolicy[] =>
  inputs.map(({ content, path }, index) => parsePolicy(content, { source: path ?? `policy ${index + 1}`, readSchema }));

/** Throws `PolicyUsageError` if any has an error, or two have one id. */
export const loadPolicies = (inputs: readonly PolicyInput[], options: Pick<LoadOptions, "readSchema"> = {}): Policy[] =>
  validPolicies(parsePolicies(inputs, options.readSchema), undefined).policies;

export interface LoadOptions {
  /** What the diagnostics call the text. */
  source?: string;
  /** Gives the text of a JSON Schema that a gate names by `path`, from the policy at `source`. */
  readSchema?: (path: string, source: string) => Content;
}

/** A policy's text, read once, that can be linted again when the catalog is known. */
export interface ParsedPolicy {
  source: string;
  /** Readable even in a policy that has errors. */
  id: string | undefined;
  /** Null if it has an error whatever the catalog. */
  policy: Policy | null;
  /** @param more problems that only the project around it shows. */
  lint(catalog: KnownCatalog, more?: Problem[]): Diagnostic[];
}

export function parsePolicy(content: Content, { source = "policy", readSchema }: LoadOptions = {}): ParsedPolicy {
  const { value, text, diagnose } = readDocument(content, source, "policy.parse");
  const unread = readSchema ? inlineSchemas(value, (path) => readSchema(path, source)) : [];
  const isReported = ({ path }: Problem) => unread.some((problem) => problem.path.join() === path.join());
  const lint = (catalog: KnownCatalog, more: Problem[] = []) =>
    diagnose(() => [...unread, ...checkPolicy(value, catalog).filter((problem) => !isReported(problem)), ...more]);
  const policy = lint(undefined).some(stopsJudging)
    ? null
    : { ...(value as PolicyDocument), sha256: sha256Hex(content), loadedSha256: canonicalHash(value) };
  const written = isRecord(value) ? value.policy : /^policy:[ \t]*["']?([^\s"']+)/m.exec(text)?.[1];
  const id = typeof written === "string" && /^[A-Za-z0-9][\w.-]{0,127}$/.test(written) ? written : undefined;
  return { source, id, policy, lint };
}

/** Puts each schema file's content in place of its path, and gives a problem for each that cannot be read. */
function inlineSchemas(document: unknown, read: (path: string) => Content): Problem[] {
  const gates: unknown[] = isRecord(document) && Array.isArray(document.gates) ? document.gates : [];
  return gates.flatMap((gate, index): Problem[] => {
    if (!isRecord(gate) || typeof gate.schema !== "string") return [];
    try {
      gate.schema = parseSchema(read(gate.schema), gate.schema);
      return [];
    } catch (error) {
      const message = `the schema \`${gate.schema}\` cannot be read: ${messageOf(error)}`;
      const hint = "Name a JSON or YAML file by its path from the policy.";
      return [{ code: "policy.schema", path: ["gates", index, "schema"], message, hint }];
    }
  });
}

function parseSchema(content: Content, path: string): Record<string, unknown> {
  const { value, diagnose } = readDocument(content, path, "policy.parse");
  if (isRecord(value)) return value;
  const [first] = diagnose(() => []);
  throw new Error(first ? `line ${first.line}: ${first.message}` : "it is not a map");
}

/** The policies, if all of them can be judged. Otherwise throws, with the problems of them all. */
export function validPolicies(
  parsed: readonly ParsedPolicy[],
  catalog: KnownCatalog,
): { policies: Policy[]; warnings: PolicyProblems[] } {
  const linted = parsed.map(({ source, lint }) => ({ source, diagnostics: lint(catalog) }));
  const problemsWhere = (isWanted: (diagnostic: Diagnostic) => boolean) =>
    linted
      .map(({ source, diagnostics }) => ({ source, diagnostics: diagnostics.filter(isWanted) }))
      .filter(({ diagnostics }) => diagnostics.length > 0);
  if (problemsWhere(stopsJudging).length > 0) throw new PolicyUsageError(problemsWhere(() => true));
  for (const policy of parsed) {
    // Ids that differ only by letter case would share a verdict file on Windows and macOS.
    const first = parsed.find(({ id }) => id?.toLowerCase() === policy.id?.toLowerCase());
    if (first === policy) continue;
    const message = `the policy id \`${policy.id}\` is in both ${first?.source} and ${policy.source}`;
    throw new PolicyUsageError([], message, "Give each policy an id of its own, and name it once.");
  }
  const warnings = problemsWhere(({ severity }) => severity === "warning");
  return { policies: parsed.flatMap(({ policy }) => policy ?? []), warnings };
}
