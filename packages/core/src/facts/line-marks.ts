// A line and whether it ran, as one number. In order, a line's hit comes right after its miss.

export const markOf = (line: number, hit: boolean): number => 2 * line + Number(hit);
export const lineOf = (mark: number): number => Math.floor(mark / 2);
export const isHit = (mark: number): boolean => mark % 2 === 1;

/** In order, and one for each line, which ran if any of its marks says so. */
export const tidied = (marks: number[]): number[] =>
  marks.sort((a, b) => a - b).filter((mark, index) => lineOf(mark) !== lineOf(marks[index + 1] ?? -1));

export const linesIn = (marks: readonly number[]) => ({
  covered_lines: marks.filter(isHit).map(lineOf),
  missed_lines: marks.filter((mark) => !isHit(mark)).map(lineOf),
});
