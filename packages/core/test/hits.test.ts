import { Hits } from "@evidence/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";

test("a line is covered if any report hit it, in any order and however the reports are united", () => {
  const told = fc.tuple(fc.oneof(fc.nat(12), fc.nat(2 ** 40)), fc.boolean());
  fc.assert(
    fc.property(fc.array(fc.array(told)), (reports) => {
      const united = new Hits();
      for (const report of reports) {
        const hits = new Hits();
        for (const [line, hit] of report) hits.line(line, hit);
        united.merge(hits);
      }
      const all = [...new Set(reports.flat().map(([line]) => line))].sort((a, b) => a - b);
      const covered = all.filter((line) => reports.flat().some(([other, hit]) => hit && other === line));
      expect(united.tallies().lines).toEqual({ covered: covered.length, total: all.length });
      expect(united.lineNumbers()).toEqual({
        covered_lines: covered,
        missed_lines: all.filter((line) => !covered.includes(line)),
      });
    }),
  );
});
