import { type Judgement, type Offenders, type WaiverVerdict, waivedByIds } from "@evidence/core/internal";
import { counted } from "./numbers";
import { firstOf, headingOf } from "./offenders";
import { indented, oneLine, present } from "./text";

/** A waiver's verdict with the tests or findings that it covers. */
export type Waiver = WaiverVerdict & { covers: Offenders };

export const waiversOf = ({ verdict, waived }: Judgement): Waiver[] =>
  (verdict.waivers ?? []).map((waiver, index) => ({ ...waiver, covers: waived?.[index] ?? waivedByIds(waiver) }));

/** `applied to 2 tests, until 2026-04-30`. */
export function waiverStateOf({ state, until, tests, findings }: WaiverVerdict): string {
  const date = oneLine(until);
  if (state === "expired") return `expired after ${date}`;
  if (state === "unused") return `unused, until ${date}`;
  return `applied to ${findings ? counted(findings, "finding") : counted(tests.length, "test")}, until ${date}`;
}

const waiverReasonOf = ({ reason, link }: WaiverVerdict): string =>
  present([oneLine(reason), link && oneLine(link)]).join(" ");

export const waiverLineOf = (waiver: WaiverVerdict): string =>
  `waiver ${waiverStateOf(waiver)}: ${waiverReasonOf(waiver)}`;

/** Only a plain web address is ever made a link. */
export const isWebLink = (link: string): boolean => /^https?:\/\/[\w.~:/?#@!$&'()*+,;=%-]{1,1000}$/.test(link);

/** One line for each of the first tests or findings that it covers. */
export function coveredBy({ covers }: Waiver, limit: number): string[] {
  const { listed, rest } = firstOf(covers, limit);
  return [...listed.map(headingOf), ...rest];
}

export const waiverLines = (waiver: Waiver, limit: number): string[] => [
  waiverLineOf(waiver),
  ...indented(coveredBy(waiver, limit)),
];
