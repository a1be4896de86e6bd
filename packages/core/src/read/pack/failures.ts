import { type FailureIndex, isFailureIndex } from "../../base/generated/failure-index";
import type { FailureNote, Loaded, Screenshot, TestFacts } from "../../base/pack";
import { withoutMiddle } from "../../base/shorten";
import { isFailing } from "../../base/tests";
import { clip } from "../../base/text";
import { fieldsOf, getOrAdd } from "../../base/values";
import { type Container, inReadingOrder } from "../container/container";
import type { FileIndex } from "../container/file-tree";
import { INDEX_BYTES_PER_TEST, MAX_DOCUMENT_BYTES, MAX_NOTE_LENGTH } from "../limits";
import { readData, withShape } from "./document";
import { FAILURE_INDEX_PATH, recordPath, screenshotsIn, stepFolders } from "./paths";

export const maxIndexBytes = (index: FileIndex): number =>
  MAX_DOCUMENT_BYTES + INDEX_BYTES_PER_TEST * index.foldersIn("tests").length;

export async function loadFailureIndex(container: Container): Promise<Loaded<FailureIndex>> {
  if (!container.index.hasFile(FAILURE_INDEX_PATH)) return { state: "absent" };
  return withShape(await readData(container, FAILURE_INDEX_PATH, maxIndexBytes(container.index)), isFailureIndex);
}

/** What the records of the failed and broken tests say. They only explain, so a bad one is passed over. */
export async function loadFailureNotes(
  container: Container,
  tests: readonly TestFacts[],
): Promise<Map<string, FailureNote[]>> {
  const records = tests
    .filter(isFailing)
    .flatMap(({ id }) =>
      stepFolders(container.index, id).map((folder) => ({ id, ...folder, path: recordPath(folder) })),
    );
  const paths = records.flatMap(({ path, named }) => (named && container.index.hasFile(path) ? path : []));

  const texts = new Map<string, Partial<FailureNote>>();
  for (const path of inReadingOrder(container, paths)) {
    const record = await readData(container, path);
    if (record.state === "read") texts.set(path, textsOfFailure(record.value));
  }
  const notes = new Map<string, FailureNote[]>();
  for (const { id, path, named } of records)
    if (named && texts.has(path)) getOrAdd(notes, id, () => []).push({ ...named, ...texts.get(path) });
  return notes;
}

/** What a failure record says, within the limits of a note. */
export function textsOfFailure(record: unknown, limit = MAX_NOTE_LENGTH): Partial<FailureNote> {
  const { error, expected, actual } = fieldsOf(record);
  const { message, type, stack } = fieldsOf(error);
  return Object.fromEntries(
    Object.entries({ message, type, stack, expected, actual }).flatMap(([key, text]) =>
      // Copied, because a slice of a string keeps the whole file in memory.
      typeof text === "string" ? [[key, structuredClone((key === "stack" ? withoutMiddle : clip)(text, limit))]] : [],
    ),
  );
}

/** From the index alone: no image is read. */
export function findScreenshots(index: FileIndex, tests: readonly TestFacts[]): Map<string, Screenshot[]> {
  const byTest = new Map<string, Screenshot[]>();
  for (const { id } of tests) {
    const found = stepFolders(index, id).flatMap((folder) => {
      const { named } = folder;
      return named ? screenshotsIn(index, folder).map((path) => ({ ...named, path })) : [];
    });
    if (found.length > 0) byTest.set(id, found);
  }
  return byTest;
}
