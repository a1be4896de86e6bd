// The places in the page that a name can lead to.
import { shortName } from "../wording/offenders";
import { inert } from "../wording/text";
import { type Content, h, type Markup } from "./markup";
import { addressOfTest, type Row } from "./row";

/** Opens that test in the list. */
export const testLink = (id: string, name: string): Markup =>
  h`<a href="${addressOfTest(inert(id))}">${shortName(name)}</a>`;

export const idOfSource = (path: string, line?: number): string =>
  `source/${encodeURI(inert(path))}${line ? `:${line}` : ""}`;

/** By id, the tests, files and lines that the page has. */
export interface Targets {
  tests: ReadonlyMap<string, Row>;
  source: ReadonlySet<string>;
}

/** To the line if the page has it, else to its file; or no link. */
export function sourceLink({ source }: Targets, text: Content, path = "", line?: number): Content {
  const id = [idOfSource(path, line), idOfSource(path)].find((one) => source.has(one));
  return id ? h`<a href="#${id}">${text}</a>` : text;
}
