/** For a policy, a catalog, a schema, a checks file or a golden set. */
export const MAX_DOCUMENT_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 64;

/** Values in a document once its aliases are expanded. */
export const MAX_VALUES = 1_000_000;
