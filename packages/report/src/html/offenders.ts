import { type Finding, indexedBy, isFailing, type Offenders, once } from "@evidence/core/internal";
import { flakinessOf, locationOf, nameOf, type Offender } from "../wording/offenders";
import { inert, oneLine, present, valuesOf, wasClipped } from "../wording/text";
import { plain } from "./content";
import { findingItem } from "./findings";
import { sourceLink, type Targets, testLink } from "./links";
import { foldedList, foldedText, notListed } from "./lists";
import { type Content, h, type Markup } from "./markup";

const WHERE_THE_REST_IS: Record<Offender["kind"], Content> = {
  test: h`See <a href="#tests">the list of tests</a>.`,
  postcondition: h`See <a href="#tests">the list of tests</a>.`,
  finding: "The scanner's report has them all.",
  file: "The report or the check that found them has them all.",
  mutant: "The pack has them all, in mutants/.",
  check: "Run the check to see them all.",
  leg: "The policy names them all.",
};

/** Lists offenders, with links to what the page has of each. */
export class OffenderLists {
  readonly #findings = once(() => indexedBy(this.findings, keyOf));

  constructor(
    private readonly targets: Targets,
    private readonly findings: readonly Finding[],
  ) {}

  list({ total, listed }: Offenders): Markup {
    const rest = notListed(total, listed.length, WHERE_THE_REST_IS[listed[0]?.kind ?? "check"]);
    return foldedList(
      listed.map((offender) => this.#item(offender)),
      rest,
    );
  }

  areFailures({ listed }: Offenders): boolean {
    return (
      listed.length > 0 &&
      listed.every(({ kind, id }) => kind === "test" && isFailing(this.targets.tests.get(inert(id)) ?? {}))
    );
  }

  #item(offender: Offender): Markup {
    const { kind, id, name, file, line, level, movement, more_lines, owners = [] } = offender;
    const badges = present([flakinessOf(offender), ...owners]).map(
      (text) => h` <span class="badge">${oneLine(text)}</span>`,
    );
    const finding = kind === "finding" && this.#wholeFinding(offender);
    if (finding) return findingItem(finding, this.targets, badges);

    const isRow = (kind === "test" || kind === "postcondition") && this.targets.tests.has(inert(id));
    const linked = (text: string) => text && sourceLink(this.targets, text, file, line);
    const title = file === name ? linked(nameOf(offender, Infinity)) : nameOf(offender);
    const beyond = more_lines && " in the coverage report";
    return h`${level && h`<span class="chip level-${level}">${level}</span> `}${isRow ? testLink(id, name) : h`<span>${title}${beyond}</span>`}
<code class="muted">${linked(locationOf(offender))}</code>${movement && h` <b>${movement}</b>`}${badges}${reasonOf(offender, isRow)}`;
  }

  /** A judgement has only the start of its message, and not its security severity. */
  #wholeFinding({ id, file = "", line = 0, message = "" }: Offender): Finding | undefined {
    const candidates = this.#findings().get(keyOf({ rule: id, path: file, line }));
    return candidates?.find((finding) => finding.message.startsWith(message.replace(/…$/, "")));
  }
}

const keyOf = ({ rule, path, line }: Pick<Finding, "rule" | "path" | "line">) => `${rule}\n${path}\n${line}`;

/** A test's row has all of its error, so one line will do here. */
function reasonOf({ kind, message = "", expected, actual, command, detail }: Offender, isRow: boolean): Content {
  const parts = present([
    message,
    ...valuesOf({ expected, actual }),
    command && `command: ${command}`,
    kind === "check" && detail,
  ]);
  const text = plain(parts.join("\n")).trim();
  if (!text) return undefined;
  if (isRow && kind === "test") return h`<code class="muted brief">${oneLine(text)}</code>`;
  if ((kind === "file" || kind === "mutant") && /^.{1,200}$/.test(text)) return h` <span class="muted">${text}</span>`;
  const isCut = [message, expected, actual].some((part = "") => wasClipped(part));
  return h`${foldedText(text)}${isCut && h`<span class="cut">Shortened to 1,000 characters. The pack has the rest.</span>`}`;
}
