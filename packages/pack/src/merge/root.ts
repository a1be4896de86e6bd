import { isDeepStrictEqual } from "node:util";
import { CATALOG_SNAPSHOT_PATH, CONTRACT, fieldsOf, own, parseYaml, quotedList } from "@evidence/core/internal";
import type { Assembly } from "../assembly";
import { type Fields, isFields } from "../edit/as-written";
import type { Observer } from "../observer";
import { millisOf } from "../time";
import { yamlText } from "../yaml-text";
import type { SourcePack } from "./sources";

/** The merged pack gets its own: run.yaml now, and failure.yaml when it is sealed. */
const REGENERATED = ["run.yaml", "failure.yaml"];

/** All of the merged pack but its tests. */
export async function placeRoot(
  merged: Assembly,
  sources: readonly SourcePack[],
  names: { runId: string; title?: string },
  { onWarning }: Required<Observer>,
): Promise<void> {
  const keepsCatalog = await shareOneCatalog(sources);
  merged.put("run.yaml", yamlText(mergedRun(sources, { ...names, keepsCatalog })));
  merged.index.addFolder("tests");
  if (keepsCatalog && sources[0]) merged.borrow(CATALOG_SNAPSHOT_PATH, sources[0].container, CATALOG_SNAPSHOT_PATH);
  for (const source of sources) {
    placeFolders(merged, source);
    const left = leftBehind(source, keepsCatalog);
    if (left.length > 0) onWarning(`${source.path}: not carried over: ${left.join("; ")}`);
  }
}

async function shareOneCatalog(sources: readonly SourcePack[]): Promise<boolean> {
  if (!sources.every(({ container }) => container.index.hasFile(CATALOG_SNAPSHOT_PATH))) return false;
  const hashes = new Set<string>();
  for (const { container } of sources) hashes.add(await container.sha256(CATALOG_SNAPSHOT_PATH));
  return hashes.size === 1;
}

function placeFolders(merged: Assembly, { container, label }: SourcePack): void {
  const { index } = container;
  for (const root of index.foldersIn("").filter((name) => name !== "tests")) {
    const labelled = (path: string) => `${root}/${label}${path.slice(root.length)}`;
    for (const path of index.foldersUnder(root)) merged.index.addFolder(labelled(path));
    const files = index.filesUnder(root);
    if (files.length === 0) merged.index.addFolder(labelled(root));
    for (const path of files) if (path !== CATALOG_SNAPSHOT_PATH) merged.borrow(labelled(path), container, path);
  }
}

function leftBehind(source: SourcePack, keepsCatalog: boolean): string[] {
  const { index } = source.container;
  const files = [
    ...index.filesIn("").filter((name) => !REGENERATED.includes(name)),
    ...index.filesIn("tests").map((name) => `tests/${name}`),
  ];
  const keys = droppedKeys(source);
  const losesCatalog = !keepsCatalog && index.hasFile(CATALOG_SNAPSHOT_PATH);
  return [
    quotedList(files.sort()),
    keys.length > 0 ? `${quotedList(keys)} of run.yaml` : "",
    losesCatalog ? `\`${CATALOG_SNAPSHOT_PATH}\`, as not every pack has the same catalog` : "",
  ].filter(Boolean);
}

/** The keys of a source's run.yaml that the merged one accounts for. */
const KNOWN_KEYS = new Set(
  "evidence run_id title status started ended totals metrics merged_from environment metrics_catalog".split(" "),
);

const mapAt = ({ written }: SourcePack, key: string): Fields => (isFields(written[key]) ? written[key] : {});

const unlessEmpty = (fields: Fields) => (Object.keys(fields).length > 0 ? fields : undefined);

/** The environment keys that are equal in all sources, which stay in run.yaml. */
export function sharedEnvironment(sources: readonly SourcePack[]): Fields {
  const [first = {}, ...others] = sources.map((source) => mapAt(source, "environment"));
  const isShared = ([key, value]: [string, unknown]) =>
    others.every((other) => isDeepStrictEqual(own(other, key), value));
  return Object.fromEntries(Object.entries(first).filter(isShared));
}

/** The rest, which moves down into the source's results: with its numbers as they are spelled, and as they are read. */
export function ownEnvironment(source: SourcePack, shared: Fields): { written: Fields; read: Fields } | undefined {
  const entries = Object.entries(mapAt(source, "environment"));
  const written = unlessEmpty(Object.fromEntries(entries.filter(([key]) => !Object.hasOwn(shared, key))));
  return written && { written, read: fieldsOf(parseYaml(yamlText(written))) };
}

const droppedKeys = ({ run }: SourcePack): string[] => Object.keys(run).filter((key) => !KNOWN_KEYS.has(key));

function mergedRun(
  sources: readonly SourcePack[],
  { runId, title, keepsCatalog }: { runId: string; title?: string; keepsCatalog: boolean },
): Fields {
  const metrics = sources.flatMap((source) =>
    Object.entries(mapAt(source, "metrics")).map(([name, metric]) => [`${source.label}/${name}`, metric]),
  );
  const first = (key: string) => sources.map(({ written }) => written[key]).find(Boolean);
  return {
    evidence: CONTRACT,
    run_id: runId,
    title: title ?? String(first("title") ?? runId),
    status: "running",
    started: sources.map(({ started }) => started).reduce((a, b) => (millisOf(b) < millisOf(a) ? b : a)),
    merged_from: sources.map((source) => source.runId),
    environment: unlessEmpty(sharedEnvironment(sources)),
    metrics: unlessEmpty(Object.fromEntries(metrics)),
    metrics_catalog: keepsCatalog ? first("metrics_catalog") : undefined,
  };
}
