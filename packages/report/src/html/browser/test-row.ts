import { counted, duration } from "../../wording/numbers";
import { addressOfTest, type Passage, type Row, type RowAttempt, type RowFile, type Shared, type Traces } from "../row";
import { type Child, element, folded, time } from "./dom";
import { gallery } from "./gallery";
import { errorText, logText } from "./passage";
import { recentMarks, recentRuns } from "./recent";
import { stepList } from "./steps";

/** What follows a test's title. */
const badgesOf = ({ labels = [], component, isCarried, isNewFailure, flaky, wasFlaky, pictures }: Row) => [
  component,
  isCarried && "carried",
  ...labels,
  isNewFailure && "new failure",
  flaky && "flaky",
  wasFlaky && "known flaky",
  pictures && counted(pictures.length, "screenshot"),
];

/** What an opened row shows, in order. */
const SECTIONS: ((row: Row, shared: Shared) => Child | Child[])[] = [
  ({ notes = [] }) => notes.map((note) => element("p", { className: "note" }, note)),
  errors,
  stepList,
  (row) => gallery(row),
  ({ output }) => logs("Output", output),
  ({ suiteOutput = -1 }, { suiteOutputs }) => logs("Output of the whole suite", suiteOutputs[suiteOutput]),
  attachments,
  ({ attempts }) => attempts && section(counted(attempts.length, "attempt"), attempts.map(attemptRow)),
  ({ cut }) =>
    cut &&
    element(
      "p",
      { className: "cut" },
      `Some of its details did not fit in this page, or could not be read. They are in ${cut}.`,
    ),
  (row, { commits }) => row.recent && section("Recent runs", [recentRuns(row, commits)]),
  footer,
];

export function testRow(row: Row, shared: Shared): HTMLDetailsElement {
  const { status, title, summary, ms } = row;
  const badges = badgesOf(row).map((text) => text && element("span", { className: "badge" }, text));
  const name = element(
    "span",
    { className: "name" },
    element("span", {}, title, badges, row.recent && recentMarks(row, shared.commits)),
    summary && element("code", { className: "muted" }, summary),
  );
  return folded(`row test ${status}`, [element("span", { className: "chip" }, status), name, time(ms)], () =>
    element("div", { className: "body" }, ...SECTIONS.map((build) => build(row, shared))),
  );
}

const section = (title: string, content: Child[]) =>
  element("div", { className: "part" }, element("h4", {}, title), content);

function errors({ errors = [] }: Traces): Child[] {
  return errors.map(errorText);
}

function logs(heading: string, passages: Passage[] = []): Child {
  const isUsual = ({ title = "" }: Passage) => /^(stdout|stderr|output)/.test(title);
  const parts = passages.map((passage) => folded("more", [passage.title], () => logText(passage), isUsual(passage)));
  return parts.length > 0 && section(heading, parts);
}

function attachments({ files }: Traces): Child {
  return files && section("Attachments", files.map(attachment));
}

function attachment({ name, text, cut, download, leftOut }: RowFile): Child {
  if (text !== undefined) return folded("more", [name], () => errorText({ text, cut }));
  if (!download) return element("p", { className: "cut" }, `${name} is not shown: ${leftOut}.`);
  const link = element("a", { href: download.source, download: download.fileName }, `Download ${name}`);
  return element("p", { className: "small" }, link);
}

function attemptRow(attempt: RowAttempt, index: number): HTMLElement {
  const { status, ms, pictures } = attempt;
  const head = [`Attempt ${index + 1}: `, element("b", {}, status), ms !== undefined && ` in ${duration(ms)}`];
  if (!(attempt.errors ?? attempt.output ?? pictures ?? attempt.files))
    return element("p", { className: `attempt ${status}` }, head);
  return folded(`attempt ${status}`, head, () =>
    element(
      "div",
      { className: "traces" },
      errors(attempt),
      gallery(attempt),
      logs("Output", attempt.output),
      attachments(attempt),
    ),
  );
}

function footer({ id, title, place, tags = [] }: Row): HTMLElement {
  const facts = [place, id !== title && id, ...tags].map((fact) => fact && `${fact} · `);
  return element(
    "p",
    { className: "muted small" },
    facts,
    element("a", { href: addressOfTest(id) }, "Link to this test"),
  );
}
