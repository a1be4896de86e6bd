import type { CodeTable } from "./entry";

export const PACK_CODES = {} satisfies CodeTable;
