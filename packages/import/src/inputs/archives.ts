// Archives of reports, and gzipped reports. An archive is read in place, as if it were a folder of its own name.
import { createReadStream, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import {
  bytesSource,
  type Container,
  ContainerError,
  type FileIndex,
  getOrAdd,
  MAX_EXCESS_READ_BYTES,
  MAX_READ_BYTES,
  mebibytes,
  messageOf,
  openZip,
  USUAL_INFLATION,
  UsageError,
} from "@evidence/core/internal";
import { NATIVE_CHECKSUMS, openPack } from "@evidence/core/node/internal";
import { asListed, hasPackName, isFolder, isOutputFolder, isResultFile } from "@evidence/host";
import { MAX_ARCHIVE_DEPTH } from "../limits";
import { Malformed } from "../syntax/malformed";
import { isArchive, REPORT_EXTENSION, withoutGz } from "./names";
import { A_PACK, OUR_OUTPUT } from "./ours";
import { excluding, unreadable } from "./refusals";
import { type Candidate, exclusionOf, fileOf, inputFolderOf, type SearchOptions } from "./search";
import { EXCLUDED, isExitCodeFile } from "./walk";

/** These are often large, and an entry is read whole. */
const NEVER_A_REPORT = /\.(png|jpe?g|gif|webp|webm|mp4|mov|pdf|[jw]ar|exe|dll|so|apk|ipa|bin|dmp|hprof|html?)$/i;
const NEVER_SEARCHED = /(^|\/)(node_modules|\.git)\//;

const mostUnpacked = (bytes: number): number =>
  Math.min(MAX_READ_BYTES, bytes * USUAL_INFLATION + MAX_EXCESS_READ_BYTES);

async function gunzipped(bytes: Uint8Array): Promise<Buffer> {
  const { gunzipSync } = await import("node:zlib");
  const maxOutputLength = mostUnpacked(bytes.length);
  try {
    return gunzipSync(bytes, { maxOutputLength });
  } catch (error) {
    if (error instanceof RangeError)
      throw new Malformed(`it inflates from ${bytes.length} bytes to more than ${mebibytes(maxOutputLength)}`);
    throw new Malformed(`it is cut, or is not gzip: ${messageOf(error)}`);
  }
}

/** Counts the bytes that one archive on disk unpacks to, with all those inside it. */
function allowanceOf({ absolute }: Candidate): (bytes: number) => void {
  const most = mostUnpacked(statSync(absolute).size);
  let spent = 0;
  return (bytes) => {
    spent += bytes;
    if (spent > most)
      throw new Malformed(`it unpacks to more than ${mebibytes(most)}`, undefined, "Unpack it and name the folder.");
  };
}

/** Playwright's trace or HAR. Its resources are whatever the page loaded, and may look like anything. */
const isRecording = (index: FileIndex): boolean =>
  index.filesIn("").some((name) => /^((\d+-)?trace\.trace|test\.trace|har\.har)$/.test(name)) &&
  index.filesUnder("").every((entry) => !REPORT_EXTENSION.test(entry) || /^resources\/|[\da-f]{40}/.test(entry));

/** As `npm pack` and Python's sdist make it. Its fixtures and settings are nobody's results. */
const isSourcePackage = (path: string, index: FileIndex): boolean =>
  /-\d+\.\d[^/]*\.(tgz|tar\.gz)$/.test(path) &&
  index.filesIn("").length === 0 &&
  index.foldersIn("").length === 1 &&
  (index.hasFile("package/package.json") || index.hasFile(`${index.foldersIn("")[0]}/PKG-INFO`));

/** What an archive is, if it is not one of reports. */
function otherKindOf(path: string, index: FileIndex): string | undefined {
  if (index.hasFile("run.yaml")) return A_PACK;
  if (isRecording(index)) return "a Playwright trace";
  return isSourcePackage(path, index) ? "a package of source code" : undefined;
}

/** The files on disk, and those of the archives that have been opened. */
export class Files {
  private readonly archives: Container[] = [];
  private readonly listings = new Map<string, Listing>();
  private readonly exitCodes = new Map<string, Uint8Array>();
  private readonly isExcluded: ReturnType<typeof exclusionOf>;

  constructor(options: SearchOptions) {
    this.isExcluded = exclusionOf(options);
  }

  /** The file itself or, for an archive, the files in it. */
  async open(file: Candidate, depth = 1, spend?: (bytes: number) => void): Promise<Candidate[]> {
    if (file.passedOver || !isArchive(file.path)) return [file];
    try {
      if (depth > MAX_ARCHIVE_DEPTH)
        throw new Malformed(`archives nest deeper than ${MAX_ARCHIVE_DEPTH} levels`, undefined, "Unpack it first.");
      return await this.filesIn(file, depth, spend ?? allowanceOf(file));
    } catch (error) {
      throw refusal(file, error);
    }
  }

  private async filesIn(archive: Candidate, depth: number, spend: (bytes: number) => void): Promise<Candidate[]> {
    const container = await this.unpack(archive, spend);
    const { index } = container;
    const passedOver = otherKindOf(archive.path, index);
    if (passedOver) {
      await container.close();
      return [{ ...archive, passedOver }];
    }
    this.archives.push(container);
    for (const folder of ["", ...index.foldersUnder("")])
      this.listings.set(join(archive.absolute, folder), {
        files: index.filesIn(folder),
        folders: index.foldersIn(folder),
      });

    const files: Candidate[][] = [];
    for (const entry of index.filesUnder("").filter((entry) => !NEVER_SEARCHED.test(entry))) {
      const absolute = join(archive.absolute, entry);
      const read = () => container.read(entry).catch((error) => Promise.reject(refusal(archive, error)));
      if (isExitCodeFile(entry)) this.exitCodes.set(absolute, await read());
      const file = {
        ...archive,
        absolute,
        path: `${archive.path}/${entry}`,
        isNamed: false,
        isMatch: false,
        passedOver: this.reasonToPass(absolute, archive),
        inZip: { zip: fileOf(archive), entry, read },
      };
      files.push(await this.open(file, depth + 1, spend));
    }
    return files.length > 0 ? files.flat() : [{ ...archive, isNamed: false, passedOver: "an empty archive" }];
  }

  private async unpack(archive: Candidate, spend: (bytes: number) => void): Promise<Container> {
    const { absolute, path, inZip } = archive;
    const keeps = (entry: string, size = 0) => {
      const isWanted = !NEVER_SEARCHED.test(entry) && !this.reasonToPass(join(absolute, entry), archive);
      if (isWanted) spend(size);
      return isWanted;
    };
    const bytes = await inZip?.read();
    if (!/\.zip$/i.test(path))
      return (await import("./tar")).readTar(path, bytes ? Readable.from([bytes]) : createReadStream(absolute), keeps);
    if (!bytes) return openPack(absolute);
    const zip = await openZip(bytesSource(bytes), path, NATIVE_CHECKSUMS);
    // Each zip guards against its own inflation only, which nesting would multiply.
    for (const entry of isRecording(zip.index) ? [] : zip.index.filesUnder("")) keeps(entry, zip.index.sizeOf(entry));
    return zip;
  }

  private reasonToPass(file: string, archive: Candidate): string | undefined {
    for (let path = file; path !== archive.absolute; path = dirname(path)) {
      if (this.isExcluded(path, inputFolderOf(archive)) || this.isExcluded(path, archive.absolute)) return EXCLUDED;
      if (hasPackName(path)) return A_PACK;
      if (isResultFile(path) || isOutputFolder(path)) return OUR_OUTPUT;
    }
    return NEVER_A_REPORT.test(file) ? "another kind of file" : undefined;
  }

  /** Nothing, for a folder that is not there, such as a pipe's. */
  list(folder: string): Listing {
    return getOrAdd(this.listings, folder, () => {
      const entries = isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
      const names = (areFolders: boolean) =>
        entries.filter((entry) => entry.isDirectory() === areFolders).map(({ name }) => name);
      return { files: names(false), folders: names(true) };
    });
  }

  /** The bytes of an exit-code file, if it is in an archive. */
  exitCodeAt(path: string): Uint8Array | undefined {
    return this.exitCodes.get(path);
  }

  async close(): Promise<void> {
    for (const archive of this.archives) await archive.close();
  }
}

interface Listing {
  files: readonly string[];
  folders: readonly string[];
}

/** The bytes of a file that is in an archive, or gzipped, or both. Any other is streamed. */
export async function unpackedBytes({
  absolute,
  path,
  inZip,
}: Pick<Candidate, "absolute" | "path" | "inZip">): Promise<Uint8Array | undefined> {
  const bytes = await inZip?.read();
  return path === withoutGz(path) ? bytes : gunzipped(bytes ?? readFileSync(asListed(absolute)));
}

/** A container's own hints are about packs. */
function refusal({ absolute, path }: Candidate, error: unknown): unknown {
  if (!(error instanceof ContainerError)) return unreadable(path, error);
  return new UsageError(
    error.message.replace(absolute, () => path),
    `Download it again, or unpack it and name the folder. If it holds no reports, add ${excluding(path)}.`,
    { cause: error },
  );
}
