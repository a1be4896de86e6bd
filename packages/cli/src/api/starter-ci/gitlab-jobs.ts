// Which of a project's own jobs GitLab puts in a merge request's pipeline.
import { isRecord, valueAt } from "@evidence/core/internal";
import { parseAllDocuments } from "yaml";

type Settings = Record<string, unknown>;

const NOT_JOBS = /^(\..*|default|include|stages|variables|workflow|spec|image|services|cache)$/;
/** GitLab's own limit on `extends` and `!reference`. */
const MAX_DEPTH = 11;

/**
 * Under `workflow: rules`, a job with none of its own is in every pipeline, so then no job has to ask.
 * @param files the text of each, with the one that includes the others last.
 */
export function jobsAskingForMergeRequests(files: string[]): "none" | "some" | "all" {
  const settings: Settings = Object.assign({}, ...files.flatMap(documentsOf));
  if (valueAt(settings, "workflow.rules")) return "none";
  const jobs = Object.keys(settings).filter((name) => !NOT_JOBS.test(name) && isRecord(settings[name]));
  const asking = jobs.filter((name) => {
    const { rules, only, except, variables } = extended(name, settings);
    if (rules) return admits(rulesIn(rules, settings), Object.assign({}, settings.variables, variables));
    return namesMergeRequests(only) && !namesMergeRequests(except);
  });
  return asking.length === 0 ? "none" : asking.length < jobs.length ? "some" : "all";
}

/** GitLab would refuse one that cannot be read, so it has no jobs. */
const documentsOf = (text: string): Settings[] =>
  parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: "silent" }).flatMap((document) => {
    try {
      return [document.toJS({ maxAliasCount: 10_000 })].filter(isRecord);
    } catch {
      return [];
    }
  });

function extended(name: string, settings: Settings, depth = 0): Settings {
  const job = settings[name];
  if (!isRecord(job) || depth > MAX_DEPTH) return {};
  const parents = [job.extends ?? []].flat().map((parent) => extended(String(parent), settings, depth + 1));
  return Object.assign({}, ...parents, job);
}

/** A `!reference` is read as a list of names, which no list of rules is. */
function rulesIn(value: unknown, settings: Settings, depth = 0): Settings[] {
  if (!Array.isArray(value) || depth > MAX_DEPTH) return isRecord(value) ? [value] : [];
  const [name, ...keys] = value;
  const items = typeof name === "string" ? [valueAt(extended(name, settings), keys.join("."))] : value;
  return items.flatMap((item) => rulesIn(item, settings, depth + 1));
}

const namesMergeRequests = (refs: unknown) => [refs, valueAt(refs, "refs")].flat().includes("merge_requests");

/** The first rule that matches decides, and one with no `if` can match in any pipeline. */
function admits(rules: Settings[], variables: Settings): boolean {
  for (const rule of rules) {
    const isFor = rule.when !== "never";
    if (rule.if !== undefined && !holds(String(rule.if), variables, isFor)) continue;
    if (isFor || !(rule.changes || rule.exists)) return isFor;
  }
  return false;
}

const OPERAND = String.raw`\$\{?\w+\}?|"[^"]*"|'[^']*'|null|/(?:\\.|[^/])*/\w*`;
const TEST = new RegExp(String.raw`(${OPERAND})(?:\s*([=!][=~])\s*(${OPERAND}))?`, "g");
/** Any merge request's pipeline has these, and neither CI_COMMIT_BRANCH nor CI_COMMIT_TAG. */
const SET = /^CI$|^CI_(COMMIT_(REF_|SHA|MESSAGE|TITLE|AUTHOR)|DEFAULT_BRANCH|OPEN_MERGE_REQUESTS)/;
/** These too, with any value. */
const VARYING = /^\$\{?CI_(MERGE_REQUEST|PROJECT|SERVER)_/;

/** In the pipeline of an ordinary merge request. @param inDoubt what a test of a value that varies counts as. */
function holds(condition: string, variables: Settings, inDoubt: boolean): boolean {
  function read(operand: string): string | null {
    if (!operand.startsWith("$")) return operand === "null" ? null : operand.replace(/^["'](.*)["']$/s, "$1");
    const name = operand.replace(/\W/g, "");
    if (name === "CI_PIPELINE_SOURCE") return "merge_request_event";
    if (SET.test(name) || VARYING.test(operand)) return name;
    return (valueAt(variables[name], "value") ?? variables[name])?.toString() ?? null;
  }
  function passes(left: string, operator?: string, right = ""): boolean {
    if (!operator) return Boolean(read(left));
    const [one, other] = [read(left), read(right)];
    if (one && other && (VARYING.test(left) || VARYING.test(right))) return inDoubt;
    return (operator.endsWith("~") ? matches(one ?? "", other ?? "") : one === other) === operator.startsWith("=");
  }
  const reduced = (bits: string) => Number(bits.split("||").some((terms) => !terms.includes("0")));
  let bits = condition.replace(TEST, (_, left, operator, right) => String(Number(passes(left, operator, right))));
  for (let before = ""; bits !== before; ) {
    before = bits;
    bits = bits
      .replace(/!\s*([01])/g, (_, bit) => String(1 - bit))
      .replace(/\(([^()!]*)\)/g, (_, inner) => String(reduced(inner)));
  }
  return reduced(bits) === 1;
}

function matches(text: string, pattern: string): boolean {
  const [, source, flags] = /^\/(.*)\/(\w*)$/s.exec(pattern) ?? [];
  try {
    return source !== undefined && new RegExp(source, flags).test(text);
  } catch {
    return false;
  }
}
