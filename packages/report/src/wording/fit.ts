const encoder = new TextEncoder();

/**
 * The first rendering that is under `bytes`, with `levels` going from the most detail to the least. If none is, the
 * last is cut after a whole line and ends with `cutNotice`.
 */
export function fitted<Level>(
  levels: readonly Level[],
  render: (level: Level) => string,
  { bytes, cutNotice }: { bytes: number; cutNotice: string },
): string {
  let encoded = new Uint8Array();
  for (const level of levels) {
    const text = render(level);
    encoded = encoder.encode(text);
    if (encoded.length < bytes) return text;
  }
  const ending = `\n\n${cutNotice}\n`;
  const start = new TextDecoder().decode(encoded.subarray(0, bytes - encoder.encode(ending).length - 1));
  return start.slice(0, Math.max(start.lastIndexOf("\n"), 0)) + ending;
}
