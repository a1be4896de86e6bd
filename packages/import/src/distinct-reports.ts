import { hash } from "node:crypto";
import { posix } from "node:path";
import { groupedBy, legOf, type Mask, maskStrings, plural, UsageError } from "@evidence/core/internal";
import { type Labels, labelReader } from "./inputs/labels";
import { excluding } from "./inputs/refusals";
import { pathBelowInput } from "./inputs/search";
import type { ReadReport, ReportFile } from "./read-file";
import type { PassedOver } from "./read-inputs";
import { repeatedRuns } from "./same-run";
import type { SourceFiles } from "./source-files";
import { SuiteIds } from "./tests/id";
import { frameworkIn } from "./tests/reported";

export const hashOfHashes = (hashed: readonly { sha256: string }[]): string =>
  hash(
    "sha256",
    hashed
      .map(({ sha256 }) => sha256)
      .sort()
      .join("\n"),
  );

interface Options {
  sources: SourceFiles;
  label: string | undefined;
  warn(text: string): void;
  mask: Mask;
}

/** Gives each report its labels, and counts those that are the same once. */
export async function distinctReports(
  files: readonly ReportFile[],
  { sources, label, warn, mask }: Options,
): Promise<ReadReport[]> {
  const labelsOfFile = labeller(label);
  const placed = files.map((file) => ({ file, labels: maskStrings(labelsOfFile(file), mask) }));
  // The same bytes in two packages can be about different files.
  const identityOf = ({ file, labels }: (typeof placed)[number]) =>
    [file.sha256, JSON.stringify(labels), file.owner?.name, sources.pathsIn(file), file.attempt && file.absolute].join(
      "\n",
    );
  const distinct = [...groupedBy(placed, identityOf)].map(([first, ...rest]) => {
    for (const { file } of rest) warn(`${file.path} is the same as ${first.file.path}, and counts once`);
    for (const warning of first.file.report.warnings) warn(`${first.file.path}: ${warning}`);
    return { ...first, copies: rest.map(({ file }) => file) };
  });

  const reports: ReadReport[] = [];
  for (const group of groupedBy(distinct, ({ file }) => (file.allure ? posix.dirname(file.path) : file))) {
    const [{ file, labels }] = group;
    const members = group.map((member) => member.file);
    const { path, format, sha256, report } = file;
    if (file.allure)
      (await import("./formats/allure")).readFolder(
        members.flatMap(({ allure }) => allure ?? []),
        report,
      );
    const identity = file.allure ? { path: posix.dirname(path), sha256: hashOfHashes(members) } : { path, sha256 };
    if (format.kind === "tests" && report.tests.length === 0 && !file.attempt) warn(`${identity.path} holds no test`);
    sources.placeTests(file);
    labelTests(file, labels, mask);
    reports.push({
      ...identity,
      format,
      files: members,
      copies: group.flatMap(({ copies }) => copies),
      labels,
      component: file.owner?.name,
      report,
    });
  }
  return reports;
}

/** Leaves out the reports that repeat a run in a second format. @param ofCoverage by format, a file that stands for it. */
export function withoutRepeats(reports: ReadReport[], ofCoverage: ReadonlyMap<string, string>) {
  const repeats = repeatedRuns(reports);
  const passedOver: PassedOver[] = [];
  const counted = reports.filter((report) => {
    const [standIn = ofCoverage.get(report.format.id), ...more] = repeats.get(report)?.map(({ path }) => path) ?? [];
    const others = more.length > 0 ? ` and ${plural(more.length, "other file")}` : "";
    if (standIn) passedOver.push({ path: report.path, reason: `the same run as ${standIn}${others}` });
    return !standIn;
  });
  return { reports: counted, passedOver };
}

function labeller(pattern: string | undefined): (file: ReportFile) => Labels | undefined {
  if (pattern === undefined) return () => undefined;
  const read = labelReader(pattern);
  return (file) => {
    if (file.format.kind !== "tests") return undefined;
    const below = file.labelPath ?? pathBelowInput(file);
    const labels = read(below);
    if (labels) return labels;
    throw new UsageError(
      `${file.path}: its path below its input, ${below}, does not start with --label ${pattern}`,
      `Correct the pattern, name the folder above the labels as the input, or add ${excluding(file.path)}.`,
    );
  };
}

function labelTests(file: ReportFile, labels: Labels | undefined, mask: Mask): void {
  const report = mask(file.allure ? posix.dirname(pathBelowInput(file)) : pathBelowInput(file));
  const leg = legOf({ labels });
  const component = file.owner?.name;
  // An id must not depend on which other components ran.
  const suffix = [leg, component].map((part) => (part ? `-${new SuiteIds("").idOf(part)}` : "")).join("");
  const framework = frameworkIn(file.path);
  for (const test of file.report.tests) {
    test.report = report;
    test.framework ??= framework;
    test.id += suffix;
    if (labels) test.labels = labels;
    if (component) test.component = component;
  }
}
