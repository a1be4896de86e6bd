export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Own keys only, so that `constructor` and `__proto__` are names like any other. */
export const own = <T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** The value at a dotted path, through maps and list positions. */
export function valueAt(root: unknown, dottedPath: string): unknown {
  let value = root;
  for (const key of dottedPath.split(".")) {
    if (Array.isArray(value)) value = /^\d+$/.test(key) ? value[Number(key)] : undefined;
    else value = isRecord(value) ? own(value, key) : undefined;
  }
  return value;
}

/** An order that is the same in every locale. */
export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Undefined if `text` is not JSON. The parser's message is dropped, as it quotes the text, which may be a key. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The items by their keys, in the order in which each key first appears. */
export function indexedBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The same groups, without their keys. */
export const groupedBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): Iterable<[T, ...T[]]> =>
  indexedBy(items, keyOf).values();

/** The first item of each key. */
export const distinctBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  Array.from(groupedBy(items, keyOf), ([first]) => first);

/** The items that have no partner with the same key among `others`. Each of `others` is the partner of one at most. */
export function unpaired<T>(items: readonly T[], others: readonly T[], keyOf = (item: T): unknown => item): T[] {
  const free = indexedBy(others, keyOf);
  return items.filter((item) => free.get(keyOf(item))?.pop() === undefined);
}

/** The map's value for `key`, which is made and added if there is none. */
export function getOrAdd<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/** Does `work` when its result is first asked for. */
export function once<T>(work: () => T): () => T {
  let done: { result: T } | undefined;
  return () => {
    done ??= { result: work() };
    return done.result;
  };
}

/** The keys of a map that may break its schema. The other checks still run, on whatever has the right type. */
export type Fields = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
