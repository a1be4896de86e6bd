import { posix } from "node:path";
import {
  type Container,
  checkL0,
  decodeText,
  diagnosticText,
  type FailureRow,
  fieldsOf,
  Inspection,
  isError,
  isRecord,
  isRun,
  quotedList,
  type Result,
  resultPath,
  STATUSES,
  type Totals,
  testFolder,
  UsageError,
  type ValidationReport,
} from "@evidence/core/internal";
import { listed, requireDocument, requireShape } from "../documents";
import { editYaml } from "../edit/edit";
import type { Observer } from "../observer";
import { failureIndexOf, failureRow, totalsOf } from "../record/summary";
import { refuseEarlyEnd } from "../time";
import { yamlText } from "../yaml-text";

/** The codes of the errors that sealing corrects. */
const DERIVED = /^(totals\.|ended\.|definition\.hash_)/;

/**
 * The totals, and the texts by path that make a live pack a finalized one. It only reads.
 * @param pack is for messages.
 */
export async function derive(
  container: Container,
  pack: string,
  ended: string,
  observer: Required<Observer>,
): Promise<{ totals: Totals; files: Map<string, string> }> {
  const inspection = new Inspection(container, "L0");
  const { tests } = await checkL0(inspection, (done, total) => observer.onProgress("Checking", done, total));
  refuseInvalid(inspection.report(), pack, observer);
  const totals = totalsOf(tests.flatMap(({ result }) => result ?? []));
  const files = await rootFiles(container, pack, ended, totals);
  for (const [done, { id, result }] of tests.entries()) {
    const text = result?.definition && (await resultWithHash(container, pack, id, result.definition, observer));
    if (text) files.set(resultPath(id), text);
    observer.onProgress("Hashing", done, tests.length);
  }
  return { totals, files };
}

/** The finalized run.yaml and the failure index. */
export async function rootFiles(container: Container, pack: string, ended: string, totals: Totals) {
  return new Map([
    ["run.yaml", await finalizedRun(container, pack, ended, totals)],
    ["failure.yaml", yamlText(failureIndexOf(await failureRowsIn(container, pack), ended))],
  ]);
}

function refuseInvalid(validation: ValidationReport, pack: string, { onWarning }: Required<Observer>): void {
  const errors = validation.diagnostics.filter(
    // The shape of run.yaml is checked once its derived keys are in.
    ({ code, location }) =>
      isError({ code }) && !DERIVED.test(code) && `${location} ${code}` !== "run.yaml schema.invalid",
  );
  const fatal = errors.filter(({ code }) => !code.startsWith("catalog."));
  if (fatal.length > 0) throw new UsageError(`${pack}: ${listed(fatal.map(diagnosticText))}`, fatal[0]?.hint);
  for (const error of errors) onWarning(`${pack} will not pass validation: ${diagnosticText(error)}`);
}

async function finalizedRun(container: Container, pack: string, ended: string, totals: Totals): Promise<string> {
  const { text, value } = await requireDocument(container, "run.yaml", pack);
  if (fieldsOf(value).status === "aborted") {
    throw new UsageError(
      `${pack}: run.yaml: the run was aborted, and sealing would call it finalized`,
      "Run it again. If it did finish, set `status: running` first.",
    );
  }
  const { started } = requireShape(isRun, isRecord(value) ? { ...value, ended, totals } : value, `${pack}: run.yaml`);
  refuseEarlyEnd(pack, started, ended);
  return editYaml(text, (run) => ({ ...run, status: "finalized", ended, totals }));
}

/** Undefined if the result is right as it is. */
async function resultWithHash(
  container: Container,
  pack: string,
  id: string,
  definition: NonNullable<Result["definition"]>,
  { onWarning }: Required<Observer>,
) {
  const path = posix.join(testFolder(id), definition.path);
  if (path === resultPath(id)) {
    throw new UsageError(`${pack}: ${path} cannot hold its own hash`, "Name the test's source in `definition.path`.");
  }
  const sha256 = `sha256:${await container.sha256(path)}`;
  if (definition.sha256 === sha256) return undefined;
  if (definition.sha256) onWarning(`${pack}: ${path} has changed since its result recorded a hash, which is replaced`);
  const text = decodeText(await container.read(resultPath(id)));
  return editYaml(text, (result) => ({ ...result, definition: { ...Object(result.definition), sha256 } }));
}

/** A row for each failure record in the pack. */
async function failureRowsIn(container: Container, pack: string): Promise<FailureRow[]> {
  const { index } = container;
  const rows: FailureRow[] = [];
  for (const test of index.foldersIn("tests")) {
    for (const folder of index.foldersIn(`tests/${test}/steps`)) {
      const path = `tests/${test}/steps/${folder}/failure.yaml`;
      if (!index.hasFile(path)) continue;

      const [, ordinal, step] = /^([1-9]\d{0,14})-(.+)$/s.exec(folder) ?? [];
      if (!step) {
        throw new UsageError(
          `${pack}: ${path}: the failure index cannot name the folder \`${folder}\``,
          "Rename it `<ordinal>-<step id>`, with no leading zero, as in `1-pay`.",
        );
      }
      const record = fieldsOf((await requireDocument(container, path, pack)).value);
      const status = STATUSES.find((known) => known === record.status);
      if (!status)
        throw new UsageError(`${pack}: ${path}: it has no status`, `Set \`status\` to one of ${quotedList(STATUSES)}.`);
      rows.push(failureRow(test, Number(ordinal), step, { ...record, status }));
    }
  }
  return rows;
}
