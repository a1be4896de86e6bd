// The records around a zip's data (APPNOTE.TXT, 4.3). Earlier releases' hashes depend on every byte of them.
import type { Pages } from "./pages";

export interface Member {
  /** In UTF-8. A directory's ends in `/`. */
  name: Uint8Array;
  isAscii: boolean;
  isDirectory: boolean;
  isStored: boolean;
  /** From `dosTime`. */
  time: number;
  /** Of its local header. */
  offset: number;
  size: number;
  compressedSize: number;
  crc: number;
}

const VERSION = 20;
const VERSION_ZIP64 = 45;
const MADE_ON_UNIX = 3 << 8;
const SIZES_FOLLOW = 1 << 3;
const UTF8_NAME = 1 << 11;
const STORED = 0;
const DEFLATED = 8;
const FILE_ATTRIBUTES = 0o100644 * 2 ** 16;
const DIRECTORY_ATTRIBUTES = 0o40755 * 2 ** 16 + 0x10;
const MAX_U16 = 0xffff;
const MAX_U32 = 0xffffffff;

/** Noon of the UTC date. A zip's time has no zone, and noon is on that date in nearly all of them. */
export function dosTime(time: Date): number {
  const date = Number.isNaN(time.getTime()) ? new Date(0) : time;
  const year = Math.min(Math.max(date.getUTCFullYear(), 1980), 2099) - 1980;
  return year * 2 ** 25 + ((date.getUTCMonth() + 1) << 21) + (date.getUTCDate() << 16) + (12 << 11);
}

function description(out: Pages, { isAscii, isStored, time }: Member, flags: number): void {
  out.u16(VERSION).u16(isAscii ? flags : flags | UTF8_NAME);
  out.u16(isStored ? STORED : DEFLATED).u32(time);
}

/** The CRC and sizes are left as zeros, since the data is streamed. */
export function localHeader(out: Pages, member: Member): void {
  description(out.u32(0x04034b50), member, SIZES_FOLLOW);
  out.u32(0).u32(0).u32(0);
  out.u16(member.name.length).u16(0).bytes(member.name);
}

export function dataDescriptor(out: Pages, { crc, compressedSize, size }: Member): void {
  out.u32(0x08074b50).u32(crc);
  if (Math.max(compressedSize, size) > MAX_U32) out.u64(compressedSize).u64(size);
  else out.u32(compressedSize).u32(size);
}

export function centralRecord(out: Pages, member: Member): void {
  const { name, crc, compressedSize, size, offset } = member;
  const isZip64 = Math.max(compressedSize, size, offset) > MAX_U32;
  description(out.u32(0x02014b50).u16(MADE_ON_UNIX | VERSION), member, 0);
  out.u32(crc);
  out.u32(isZip64 ? MAX_U32 : compressedSize).u32(isZip64 ? MAX_U32 : size);
  out.u16(name.length).u16(isZip64 ? 28 : 0);
  // No comment, the first disk, and no internal attributes.
  out.u16(0).u16(0).u16(0);
  out.u32(member.isDirectory ? DIRECTORY_ATTRIBUTES : FILE_ATTRIBUTES);
  out.u32(isZip64 ? MAX_U32 : offset).bytes(name);
  if (isZip64) out.u16(1).u16(24).u64(size).u64(compressedSize).u64(offset);
}

/** @param directory holds the `count` central records, and will start at `offset`. */
export function endRecords(directory: Pages, count: number, offset: number): void {
  const size = directory.length;
  const isZip64 = count > MAX_U16 || offset > MAX_U32;
  if (isZip64) {
    directory.u32(0x06064b50).u64(44).u16(VERSION_ZIP64).u16(VERSION_ZIP64).u32(0).u32(0);
    directory.u64(count).u64(count).u64(size).u64(offset);
    directory.u32(0x07064b50).u32(0);
    directory.u64(offset + size).u32(1);
  }
  directory.u32(0x06054b50).u16(0).u16(0);
  if (isZip64) directory.u16(MAX_U16).u16(MAX_U16).u32(MAX_U32).u32(MAX_U32);
  else directory.u16(count).u16(count).u32(size).u32(offset);
  directory.u16(0);
}
