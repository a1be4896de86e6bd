import { fieldsOf, isRecord, readDocument } from "@evidence/core/internal";
import type { Assembly } from "../assembly";
import { type Fields, isFields } from "../edit/as-written";
import { editYaml } from "../edit/edit";
import type { Observer } from "../observer";
import { type Group, oldestFirst } from "./collisions";
import { ownEnvironment, sharedEnvironment } from "./root";
import type { SourcePack } from "./sources";

export type SourceWithResults = SourcePack & { results: ReadonlyMap<string, unknown> };

/** The sources with their test ids, in order. Only the results of ids that collide are read. */
export async function withResults(sources: readonly SourcePack[]): Promise<SourceWithResults[]> {
  const idsOf = ({ container }: SourcePack) => container.index.foldersIn("tests").sort();
  const claims = new Map<string, number>();
  for (const id of sources.flatMap(idsOf)) claims.set(id, (claims.get(id) ?? 0) + 1);

  const withIds: SourceWithResults[] = [];
  for (const source of sources) {
    const results = new Map<string, unknown>();
    for (const id of idsOf(source)) {
      results.set(id, claims.get(id) === 1 ? undefined : (await readResult(source, `tests/${id}/result.yaml`))?.value);
    }
    withIds.push({ ...source, results });
  }
  return withIds;
}

/** Puts each group's latest member at its folder, and the others inside that. */
export async function placeTests(
  merged: Assembly,
  sources: readonly SourcePack[],
  groups: readonly Group<SourcePack>[],
  { onProgress, onWarning, isOnlyJudged }: Required<Observer> & { isOnlyJudged?: boolean },
): Promise<void> {
  const shared = sharedEnvironment(sources);
  const environments = new Map(sources.map((source) => [source.label, ownEnvironment(source, shared)]));

  async function place(source: SourcePack, { id, folder }: Group<SourcePack>, to: string): Promise<void> {
    const { container, component } = source;
    const environment = environments.get(source.label);
    const keys = { ...(folder !== id && { test: folder }), ...(component && { component }) };
    const from = `tests/${id}`;
    merged.index.addFolder(to);
    for (const path of container.index.foldersUnder(from)) merged.index.addFolder(to + path.slice(from.length));
    for (const path of container.index.filesUnder(from)) {
      const inside = path.slice(from.length);
      merged.borrow(to + inside, container, path);
      if (!(environment || component || folder !== id) || !isResultPath(inside, source)) continue;
      const result = await readResult(source, path);
      if (!result) {
        onWarning(`${source.path}: ${path} is not a readable result, so it is copied as it is`);
        continue;
      }
      let { text } = result;
      if (!isOnlyJudged) {
        text = await editYaml(text, (fields) => moved(fields, keys, environment?.written));
        merged.replace(to + inside, text);
      }
      // The sources keep their documents only if the merge is to be read again.
      if (container.parsed)
        merged.parsed.set(to + inside, { text, value: moved(fieldsOf(result.value), keys, environment?.read) });
    }
  }

  for (const [done, group] of groups.entries()) {
    const home = `tests/${group.folder}`;
    const members = oldestFirst(group);
    for (const latest of members.splice(-1)) await place(latest, group, home);
    let number = 1;
    for (const member of members) {
      // The latest may come from a merge, and hold nested copies already.
      while (merged.index.hasFolder(`${home}/${number}`) || merged.index.hasFile(`${home}/${number}`)) number++;
      await place(member, group, `${home}/${number}`);
    }
    onProgress("Merging", done, groups.length);
  }
}

const isResultPath = (inside: string, { run }: SourcePack) =>
  inside === "/result.yaml" || (run.merged_from !== undefined && /^(\/\d+)+\/result\.yaml$/.test(inside));

function moved(result: Fields, keys: Fields, environment: Fields | undefined): Fields {
  const own = result.environment ?? {};
  return { ...result, ...keys, ...(environment && isFields(own) && { environment: { ...environment, ...own } }) };
}

/** Undefined if it is absent or no YAML map, which `require_valid: off` allows. */
export async function readResult({ container }: SourcePack, path: string) {
  if (!container.index.hasFile(path)) return undefined;
  const document = await readDocument(container, path);
  return document.state === "read" && isRecord(document.value) ? document : undefined;
}
