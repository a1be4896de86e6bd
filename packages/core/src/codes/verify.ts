import type { CodeTable } from "./entry";

export const VERIFY_CODES = {} satisfies CodeTable;
