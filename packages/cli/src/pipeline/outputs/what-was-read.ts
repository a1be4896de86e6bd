import { firstFew, groupedBy, plural } from "@evidence/core/internal";
import type { ImportSummary } from "@evidence/import";

const MOST_NAMED = 10;

/** The lines that say what was read and what was passed over. The warnings are not among them. */
export function whatWasRead({ read, passedOver }: ImportSummary): string[] {
  const formats = [...groupedBy(read, ({ formatName }) => formatName)].map((reports) => {
    const count = reports.reduce((sum, { files }) => sum + files.length, 0);
    return plural(count, `${reports[0].formatName} file`);
  });
  const others = [...groupedBy(passedOver, ({ reason }) => reason)].map((files) => {
    const paths = files.map(({ path }) => path);
    return `Passed over (${files[0].reason}): ${firstFew(paths, MOST_NAMED)}`;
  });
  return [`Read ${formats.join(", ") || "no reports"}`, ...others];
}
