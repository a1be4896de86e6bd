/** In the order in which each key first appears. */
export function groupedBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): Iterable<[T, ...T[]]> {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups.values();
}
