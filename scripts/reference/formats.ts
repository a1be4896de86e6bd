import { FORMATS, type Kind } from "../../packages/import/src/formats";
import { code, table } from "./markdown";

const HEAD = ["Format", "Id", "How it is read"];

function tableOf(kind: Kind): string {
  const rows = FORMATS.filter((format) => format.kind === kind).map(({ name, id, docs }) => {
    const cells = [name, code(id), docs.read];
    return kind === "tests" ? [...cells, docs.runErrors ?? ""] : cells;
  });
  return table(kind === "tests" ? [...HEAD, "Run errors"] : HEAD, rows);
}

export const formatParts = (): Record<string, string> =>
  Object.fromEntries(FORMATS.map(({ kind }) => [`formats of ${kind}`, tableOf(kind)]));
