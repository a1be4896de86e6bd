// Offenders for a reader who pays for each word: each cause once, and only the project's own frames.
import { byCause, causeOf } from "./causes";
import { detailOf, headingOf, type Offender, reasonOf } from "./offenders";
import { excerpt, indented, inert } from "./text";

/** Those of a test runner, a dependency or the runtime. In TAP, Node's frames have no `at`. */
const FOREIGN_FRAMES = [
  /(?:node_modules[/\\]|\bnode:)\S{1,300}:\d+:\d+\)?$/,
  /\((?:<anonymous>|index \d+)\)$/,
  /^\s*at (?:java\.base\/|(?:java|jdk|sun|org\.(?:junit|gradle|testng)|System)\.)/,
];

/** Without what the message has said. A runner often starts its stack with that. */
function ownDetail({ message = "", detail = "" }: Offender): string {
  const said = inert(message)
    .split("\n")
    .flatMap((line) => line.trim() || []);
  const repeats = (line: string) => said.some((one) => line.trim() === one || line.endsWith(`: ${one}`));
  return inert(detail)
    .split("\n")
    .filter((line) => !repeats(line) && !FOREIGN_FRAMES.some((frame) => frame.test(line)))
    .join("\n");
}

/** Only tests are grouped. */
const groupsOf = (offenders: readonly Offender[]): Offender[][] =>
  offenders.every(({ kind }) => kind === "test")
    ? byCause(offenders, (offender) => ({ ...offender, stack: offender.detail })).map(({ members }) => members)
    : offenders.map((offender) => [offender]);

/** One of each cause comes first, so that a list which is cut still shows as many causes as it can. */
export function causesFirst(offenders: readonly Offender[]): Offender[] {
  const groups = groupsOf(offenders);
  return [...groups.flatMap((members) => members.slice(0, 1)), ...groups.flatMap((members) => members.slice(1))];
}

/** With at most `lines` of each message and detail. Tests of one cause are named together, over the first one's detail. */
export function quotedOffenders(offenders: readonly Offender[], lines: number): string[] {
  return groupsOf(offenders).flatMap((members) => {
    const [first] = members;
    if (!first) return [];
    const [reason, detail] = [reasonOf(first, lines), detailOf({ ...first, detail: ownDetail(first) }, lines)];
    if (members.every((member) => reasonOf(member, lines).join() === reason.join())) {
      const why = [...reason, ...detail];
      const lead = members.length > 1 && why.length > 0 ? [`each of these ${members.length} tests:`] : [];
      return [...members.map(headingOf), ...indented([...lead, ...why])];
    }
    const shared = detail.length > 0 ? detail : excerpt(causeOf(first), lines);
    return [
      ...members.flatMap((member) => [headingOf(member), ...indented(reasonOf(member, 1))]),
      `these ${members.length} tests have one cause. From the first:`,
      ...indented([...(reason.length > 1 && detail.length > 0 ? reason : []), ...shared]),
    ];
  });
}
