// Tests pass between threads as what differs from the test before. Copying each whole, with its keys and the texts
// that it repeats, costs the main thread half as much as reading it.

type Fields = Record<string, unknown>;

/** For each test either the test itself, or a count and then that many pairs of a key's position and its value. */
export type Changes = unknown[];

export function changesOf(tests: readonly object[]): Changes {
  const changes: Changes = [];
  let last: Fields | undefined;
  let lastKeys: string[] = [];
  for (const test of tests as Fields[]) {
    const keys = Object.keys(test);
    if (last && keys.length === lastKeys.length && keys.every((key, position) => key === lastKeys[position])) {
      const [values, lastValues] = [Object.values(test), Object.values(last)];
      const start = changes.push(0);
      values.forEach((value, position) => {
        if (value !== lastValues[position]) changes.push(position, value);
      });
      changes[start - 1] = (changes.length - start) / 2;
    } else changes.push(test);
    [last, lastKeys] = [test, keys];
  }
  return changes;
}

export function addTests(changes: Changes, tests: object[]): void {
  let keys: string[] = [];
  for (let at = 0; at < changes.length; ) {
    const first = changes[at++];
    if (typeof first === "number") {
      const test: Fields = { ...tests.at(-1) };
      for (let pair = 0; pair < first; pair++, at += 2) test[keys[changes[at] as number] as string] = changes[at + 1];
      tests.push(test);
    } else {
      keys = Object.keys(first as Fields);
      tests.push(first as Fields);
    }
  }
}
