import { diagnostic } from "../../base/diagnostic";
import { type ByteSource, chunksOf, collect } from "./byte-source";
import { type Checksums, PORTABLE_CHECKSUMS, sha256Of } from "./checksums";
import type { Container } from "./container";
import { ContainerError, refuseUnholdable, WHOLE_PACK } from "./error";
import type { FileTree } from "./file-tree";
import { BombGuard } from "./zip/bomb-guard";
import { indexZip, type ZipEntry } from "./zip/central-directory";
import { EntryData, LOCAL_HEADER_LENGTH } from "./zip/entry-data";
import { isSmall, ReadAhead } from "./zip/read-ahead";

/** Closing the container closes `source`. @param pack names it in errors. */
export async function openZip(source: ByteSource, pack: string, checksums = PORTABLE_CHECKSUMS): Promise<Container> {
  try {
    return zipContainer(source, pack, checksums, await indexZip(source, pack));
  } catch (error) {
    await source.close?.();
    throw error;
  }
}

function zipContainer(source: ByteSource, name: string, checksums: Checksums, tree: FileTree<ZipEntry>): Container {
  const wrapper = wrapperOf(tree);
  const wrapped = `the pack is inside the folder \`${wrapper}/\` of the zip`;
  const index = wrapper ? tree.within(wrapper) : tree;
  const guard = new BombGuard(name);
  const readAhead = new ReadAhead(source);

  const dataOf = (path: string, entry: ZipEntry) =>
    new EntryData(entry, checksums, (code, cause) => new ContainerError(code, name, path, cause));
  const readSmall = async (path: string, entry: ZipEntry) => dataOf(path, entry).whole(await readAhead.fetch(entry));

  async function* stream(path: string): AsyncIterable<Uint8Array> {
    const entry = index.fileAt(path);
    if (isSmall(entry)) return yield await readSmall(path, entry);
    const data = dataOf(path, entry);
    const start = entry.start + data.offsetAfter(await source.read(entry.start, entry.start + LOCAL_HEADER_LENGTH));
    yield* data.stream(chunksOf(source, start, start + entry.compressedSize));
  }

  return {
    name,
    index,
    warnings: wrapper ? [diagnostic("container.wrapped", WHOLE_PACK, wrapped)] : [],
    stream,
    async read(path) {
      const entry = index.fileAt(path);
      refuseUnholdable(name, path, entry.size);
      guard.beforeInflating("read", path, entry);
      const content = await (isSmall(entry) ? readSmall(path, entry) : collect(stream(path), entry.size));
      guard.beforeParsing(content, path, entry);
      return content;
    },
    async sha256(path) {
      const entry = index.fileAt(path);
      guard.beforeInflating("hashed", path, entry);
      return isSmall(entry) ? checksums.sha256(await readSmall(path, entry)) : sha256Of(stream(path), checksums);
    },
    plan(paths) {
      const wanted = paths.map((path) => ({ path, entry: index.fileAt(path) }));
      wanted.sort((a, b) => a.entry.start - b.entry.start);
      readAhead.expect(wanted.map(({ entry }) => entry));
      return wanted.map(({ path }) => path);
    },
    sha256OfWhole: () => sha256Of(chunksOf(source, 0, source.size), checksums),
    close: async () => source.close?.(),
  };
}

/** Zipping the pack's directory, rather than its contents, puts everything inside one folder. */
function wrapperOf(index: FileTree<ZipEntry>): string | undefined {
  const [folder, ...others] = index.foldersIn("");
  const isAlone = others.length === 0 && index.filesIn("").every((name) => name.startsWith("."));
  return folder !== undefined && isAlone && index.hasFile(`${folder}/run.yaml`) ? folder : undefined;
}
