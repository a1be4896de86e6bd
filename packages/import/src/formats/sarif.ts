import { posix } from "node:path";
import { clip, type Finding, isRecord, own, shown } from "@evidence/core/internal";
import { fromFolder, isAbsolute, unescaped } from "@evidence/host";
import { MAX_NESTING } from "../limits";
import type { Report } from "../report";
import { has, type JsonObject, listOf, numberOf, objectOf, recordsAt, textOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import type { JsonFormat } from "./format";

export const sarif: JsonFormat = {
  id: "sarif",
  name: "SARIF",
  docs: {
    read: "Version 2.1 only. The tool is each run's driver. The level is the result's, else its invocation's override, else its rule's default, else `warning`; `none` is in `findings.count` alone. `fingerprints` are kept, else `partialFingerprints`. Left out are results whose `kind` is not `fail`, whose `baselineState` is `absent`, or with a suppression that is accepted or has no status. The scan is incomplete with `executionSuccessful: false`, a notification of level `error`, no runs, or results that are missing or in another file",
  },
  kind: "findings",
  syntax: "json",
  matches,
  read,
};

/** Other versions match too, so that they are refused and not passed over. */
function matches({ runs, version, $schema }: JsonObject, path: string): boolean {
  if (runs === undefined) return false;
  if (/sarif/i.test(textOf($schema) ?? "") || /\.sarif(\.json)?$/i.test(path)) return true;
  const written = textOf(version) ?? "";
  return /^2\.1\b/.test(written) || (/^[12]\.\d\.\d/.test(written) && has(listOf(runs)[0], "tool"));
}

function read(document: JsonObject, report: Report): void {
  const { version = "2.1.0" } = document;
  // ast-grep writes its own version there.
  const isAstGrep = objectOf(objectOf(objectOf(listOf(document.runs)[0]).tool).driver).name === "ast-grep";
  if (!isAstGrep && !/^2\.1\b/.test(textOf(version) ?? ""))
    throw new Malformed(`it is SARIF ${shown(version)}, and only 2.1 is read`);
  const runs = recordsAt(document, "runs");
  if (runs.length === 0) report.incomplete = "a SARIF report records no run of any tool";
  for (const run of runs) readRun(run, report);
}

function readRun(run: JsonObject, report: Report): void {
  const tool = textOf(objectOf(objectOf(run.tool).driver).name) ?? "";
  const gap = whyIncomplete(run);
  report.tool(tool, gap && `${tool || "a tool"} ${gap}`);

  const rules = new Descriptors(run, "rules", "ruleConfigurationOverrides");
  const invocations = recordsAt(run, "invocations");
  for (const result of recordsAt(run, "results").filter(isOpen)) {
    const id = textOf(result.ruleId ?? objectOf(result.rule).id);
    const rule = rules.find({ index: result.ruleIndex, ...objectOf(result.rule), id });
    const invocation = invocations.length === 1 ? 0 : numberOf(objectOf(result.provenance).invocationIndex);
    const { artifactLocation, region } = objectOf(objectOf(listOf(result.locations)[0]).physicalLocation);
    const { startLine, startColumn, charOffset, byteOffset, endLine, endColumn } = objectOf(region);
    const severity = objectOf(result.properties)["security-severity"] ?? objectOf(rule.properties)["security-severity"];
    report.finding({
      tool,
      rule: id ?? textOf(rule.id),
      level: levelOf(result.level ?? rules.configuredLevel(rule, invocations[invocation ?? -1])),
      path: pathOf(objectOf(artifactLocation), run, report.reading.cwd),
      line: startLine,
      column: startColumn ?? charOffset ?? byteOffset,
      endLine,
      endColumn,
      message: messageOf(objectOf(result.message), rule),
      securitySeverity: numberOf(severity),
      fingerprint: fingerprintOf(result.fingerprints) ?? fingerprintOf(result.partialFingerprints),
    });
  }
}

function whyIncomplete(run: JsonObject): string | undefined {
  const invocations = recordsAt(run, "invocations");
  if (invocations.some(({ executionSuccessful }) => executionSuccessful === false))
    return "says that its run did not succeed";
  const error = errorNotificationIn(run);
  if (error !== undefined) return `reported an error of its own: ${clip(error.split("\n", 1).join(""), 200)}`;
  const elsewhere = objectOf(run.externalPropertyFileReferences);
  const [moved] = ["results", "invocations", "driver", "extensions"].filter(
    (key) => [elsewhere[key] ?? []].flat().length > 0,
  );
  if (moved) return `keeps its ${moved} in another file, which is not read`;
  // An empty list means that nothing was found, and no list that nothing was looked at.
  return run.results ? undefined : "gives no list of results";
}

function errorNotificationIn(run: JsonObject): string | undefined {
  const kinds = new Descriptors(run, "notifications", "notificationConfigurationOverrides");
  for (const invocation of recordsAt(run, "invocations"))
    for (const key of ["toolExecutionNotifications", "toolConfigurationNotifications"])
      for (const { level, descriptor, message } of recordsAt(invocation, key)) {
        const kind = kinds.find(objectOf(descriptor));
        if (textOf(level ?? kinds.configuredLevel(kind, invocation))?.toLowerCase() === "error")
          return messageOf(objectOf(message), kind);
      }
  return undefined;
}

const isOpen = (result: JsonObject): boolean =>
  (result.kind ?? "fail") === "fail" &&
  result.baselineState !== "absent" &&
  !recordsAt(result, "suppressions").some(({ status }) => (status ?? "accepted") === "accepted");

function levelOf(written: unknown): Finding["level"] {
  const level = textOf(written)?.toLowerCase();
  if (level === "error" || level === "warning" || level === "note" || level === "none") return level;
  throw new Malformed(`a result has the level ${shown(written)}, which SARIF does not have`);
}

/** Semgrep writes "requires login" for every finding, and Gitleaks leaves its parts empty outside git. */
function fingerprintOf(parts: unknown): string | undefined {
  const given = Object.entries(objectOf(parts)).filter(([, value]) => textOf(value) && value !== "requires login");
  return textOf(
    given
      .map(([name, value]) => `${name}=${value}`)
      .sort()
      .join(" "),
  );
}

const guidOf = ({ guid }: JsonObject): string | undefined => textOf(guid)?.toLowerCase();

/** The rules, or the kinds of notification, that a tool's driver and extensions describe. */
class Descriptors {
  private readonly driver: JsonObject;
  private readonly extensions: JsonObject[];
  /** By id and by guid. One that a reference names and the tool does not describe is added. */
  private readonly known = new Map<unknown, JsonObject>();
  private readonly overrides = new Map<JsonObject, Map<JsonObject, unknown>>();

  constructor(
    run: JsonObject,
    private readonly key: string,
    overridesKey: string,
  ) {
    this.driver = objectOf(objectOf(run.tool).driver);
    this.extensions = recordsAt(objectOf(run.tool), "extensions");
    for (const descriptor of [...this.extensions, this.driver].flatMap((component) => recordsAt(component, key)))
      for (const name of [descriptor.id, guidOf(descriptor)]) if (name) this.known.set(name, descriptor);
    for (const invocation of recordsAt(run, "invocations")) {
      const levels = recordsAt(invocation, overridesKey).map(
        ({ descriptor, configuration }) => [this.find(objectOf(descriptor)), objectOf(configuration).level] as const,
      );
      this.overrides.set(invocation, new Map(levels));
    }
  }

  /** A reference gives an index, a guid or an id. Some tools give a wrong index, so an id beats it. */
  find(reference: JsonObject): JsonObject {
    const component = this.componentOf(objectOf(reference.toolComponent));
    const indexed = listOf(component[this.key])[numberOf(reference.index) ?? -1];
    const pointed = this.known.get(guidOf(reference)) ?? (isRecord(indexed) ? indexed : undefined);
    const id = textOf(reference.id);
    if (id === undefined || id === pointed?.id) return pointed ?? {};
    const inExtension =
      component === this.driver ? undefined : recordsAt(component, this.key).find((one) => one.id === id);
    const found = inExtension ?? this.known.get(id) ?? this.known.get(posix.dirname(id)) ?? pointed;
    if (found) return found;
    const added = { id };
    this.known.set(id, added);
    return added;
  }

  configuredLevel(descriptor: JsonObject, invocation: JsonObject = {}): unknown {
    return (
      this.overrides.get(invocation)?.get(descriptor) ?? objectOf(descriptor.defaultConfiguration).level ?? "warning"
    );
  }

  private componentOf(reference: JsonObject): JsonObject {
    const guid = guidOf(reference);
    const isNamed = (one: JsonObject) => (guid ? guidOf(one) === guid : one.name && one.name === reference.name);
    return this.extensions[numberOf(reference.index) ?? -1] ?? this.extensions.find(isNamed) ?? this.driver;
  }
}

function messageOf(message: JsonObject, rule: JsonObject): string {
  const template = objectOf(own(objectOf(rule.messageStrings), textOf(message.id) ?? "")).text;
  const text = textOf(message.text ?? template ?? message.markdown ?? objectOf(rule.shortDescription).text) ?? "";
  return text.replace(
    /\{(\d+)\}/g,
    (placeholder, index) => textOf(listOf(message.arguments)[Number(index)]) ?? placeholder,
  );
}

/** A base on another machine is left off, since the rest is then the path in the repository. */
function pathOf(given: JsonObject, run: JsonObject, cwd: string): string {
  let location = given.uri ? given : objectOf(objectOf(listOf(run.artifacts)[numberOf(given.index) ?? -1]).location);
  const partOf = ({ uri }: JsonObject) => (/^file:/i.test(textOf(uri) ?? "") ? `${uri}` : unescaped(textOf(uri) ?? ""));
  let path = fromFolder(cwd, partOf(location));
  for (let depth = 0; location.uriBaseId && !isAbsolute(path) && depth < MAX_NESTING; depth++) {
    location = objectOf(own(objectOf(run.originalUriBaseIds), textOf(location.uriBaseId) ?? ""));
    const base = location.uri ? fromFolder(cwd, partOf(location).replace(/\/?$/, "/")) : "";
    if (!isAbsolute(base) && !base.includes("://")) path = base + path;
  }
  return path;
}
