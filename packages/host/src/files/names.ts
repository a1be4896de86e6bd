// A file's name is bytes. Node takes them for UTF-8, and then cannot open a file whose name is not.
import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { exists } from "./paths";

/** A name that is not UTF-8 is read as Latin-1, which loses no byte. */
export const nameOf = (bytes: Buffer): string => bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");

/** A relative path, with one character for each byte. */
export type RawName = string;

const NOT_ASCII = /[\x80-\xff]/;

export const pathOf = (name: RawName): string =>
  NOT_ASCII.test(name) ? name.replace(/[^/]+/g, (part) => nameOf(Buffer.from(part, "latin1"))) : name;

export const placeOf = (name: RawName, folder: string): Buffer =>
  Buffer.concat([Buffer.from(folder + sep), Buffer.from(name, "latin1")]);

/** The file at this absolute path, even if its names came from `nameOf`, or have been normalized. */
export function onDisk(path: string): string | Buffer {
  if (exists(path) || path === dirname(path)) return path;
  const folder = Buffer.from(onDisk(dirname(path)));
  const name = basename(path).normalize();
  const inFolder = (bytes: Buffer) => Buffer.concat([folder, Buffer.from(sep), bytes]);
  const isIt = (bytes: Buffer) => nameOf(bytes).normalize() === name && exists(inFolder(bytes));
  // The usual spellings come first, which spares a listing of the folder for each file in it.
  const usual = [Buffer.from(name), Buffer.from(name, "latin1"), Buffer.from(name.normalize("NFD"))];
  const found = usual.find(isIt) ?? namesIn(folder).find(isIt);
  return found ? inFolder(found) : path;
}

/** `onDisk` for a path that `walk` or git listed. Most need no look at the disk. */
export const asListed = (path: string): string | Buffer => (NOT_ASCII.test(path) ? onDisk(path) : path);

function namesIn(folder: Buffer): Buffer[] {
  try {
    return readdirSync(folder, "buffer");
  } catch {
    // Whoever opens the path is told why.
    return [];
  }
}
