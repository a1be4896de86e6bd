import { createHash } from "node:crypto";
import { dirname, sep } from "node:path";
import { HIDDEN, type Mask, numberedTwins, REPORTS, type ReportIndex, UsageError } from "@evidence/core/internal";
import { isReservedOnWindows } from "@evidence/core/node/internal";
import { asListed, pathFrom, slashed } from "@evidence/host";
import { type Entry, fileChunks, Names } from "@evidence/pack/internal";
import { withoutGz } from "../inputs/names";
import type { ReadReport, ReportFile } from "../read-file";

const [FOLDER, INDEX_NAME = ""] = REPORTS.path.split("/");

/** The name of each file that the pack keeps, under its `reports/`. */
type Originals = ReadonlyMap<ReportFile, string>;

export function reportIndexOf(
  reports: readonly ReadReport[],
  confirmed: ReadonlySet<ReadReport>,
  originals: Originals,
): ReportIndex {
  return {
    evidence_reports: 1,
    reports: reports.map((read) => {
      const { format, sha256, files, copies, labels, component, report } = read;
      // Shards may happen to write the same bytes.
      const shards = files[0]?.allure ? 1 : numberedTwins([...files, ...copies].map(({ path }) => path));
      return {
        format: format.id,
        kind: format.kind,
        sha256,
        files: files.flatMap((file) => originals.get(file) ?? []),
        ...(labels && { labels }),
        ...(component && { component }),
        ...(format.kind === "tests" && { tests: report.tests.length }),
        ...(files[0]?.attempt && { attempt: files[0].attempt.number }),
        ...(shards > 1 && { shards }),
        ...(confirmed.has(read) && { confirmed: true }),
      };
    }),
  };
}

/** Each report as it was written. */
export function* originalEntries(originals: Originals): Iterable<Entry> {
  for (const [file, name] of originals)
    yield { path: `${FOLDER}/${name}`, content: file.kept ? Buffer.concat(file.kept) : unchanged(file) };
}

/** Named from the folder that they have in common, so that where it lies makes no difference; failing that, numbered. */
export function originalsOf(reports: readonly ReadReport[], mask: Mask): Originals {
  const files = reports.flatMap(({ format, files }) => (format.holdsSource ? [] : files));
  const base = files.reduce(
    (folder, { absolute }) => commonFolder(folder, absolute),
    dirname(files[0]?.absolute ?? ""),
  );
  const names = new Map(
    files.map((file) => [file, mask(withoutGz(slashed(pathFrom(base, file.absolute)))).replaceAll(HIDDEN, "_")]),
  );
  if (fitInAPack([...names.values()])) return names;
  return new Map(
    [...names].map(([file, name], index) => [file, `${index + 1}-${name.replace(/[^\w.-]/g, "_").slice(-100)}`]),
  );
}

const commonFolder = (folder: string, path: string): string =>
  path.startsWith(folder + sep) || dirname(folder) === folder ? folder : commonFolder(dirname(folder), path);

function fitInAPack(paths: readonly string[]): boolean {
  const names = new Names("");
  try {
    for (const path of [INDEX_NAME, ...paths]) names.claim(path, "file");
  } catch {
    return false;
  }
  return !paths.some((path) => path.endsWith(`/${INDEX_NAME}`) || path.split("/").some(isReservedOnWindows));
}

async function* unchanged({ absolute, path, sha256 }: ReportFile): AsyncIterable<Uint8Array> {
  const hash = createHash("sha256");
  for (const block of fileChunks(asListed(absolute))) {
    hash.update(block);
    yield block;
  }
  if (hash.digest("hex") !== sha256)
    throw new UsageError(
      `${path} changed while it was being imported`,
      "Wait until the tests have finished, and try again.",
    );
}
