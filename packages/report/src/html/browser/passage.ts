// An error or a log, with the lines that matter set apart from those that do not.
import { counted } from "../../wording/numbers";
import type { Passage } from "../row";
import { type Child, element } from "./dom";

const LINE_KINDS = Object.entries({
  cut: /^\[(… \d+ characters cut …|evidence: \d+ bytes .*)\]/,
  cause: /^\s*(Caused by|\[cause\]|Suppressed|--->)/,
  frame: /^\s+(at |\.\.\. \d+ more|File ")/,
  expected: /^\s*(- )?expected\b/i,
  actual: /^\s*(\+ )?(received|actual)\b|^E {3}|^> *\d+ \|/i,
});

const LIBRARY_FRAME =
  /^\s+at (java|jdk|sun|kotlin|worker|org\.(junit|gradle|testng|apache\.maven)|System|Microsoft|Xunit|NUnit)[./]|^\s+at .*(node_modules|node:internal)/;
const FEWEST_FOLDED = 3;

function line(text: string): Node | string {
  const [kind] = LINE_KINDS.find(([, pattern]) => pattern.test(text)) ?? [];
  return kind ? element("span", { className: kind }, text) : text;
}

/** Eighty frames of a test runner would put the cause out of sight. */
function frames(texts: readonly string[]): Child[] {
  const all = () => texts.map(line);
  if (texts.length < FEWEST_FOLDED) return all();
  const button = element("button", { type: "button" }, `${counted(texts.length, "frame")} in libraries`);
  const holder = element("span", { className: "frames" }, button, "\n");
  button.onclick = () => holder.replaceWith(...all());
  return [holder];
}

function linesOf(text: string): Child[] {
  const parts: Child[] = [];
  const waiting: string[] = [];
  for (const one of text.split(/^/m)) {
    if (LIBRARY_FRAME.test(one)) waiting.push(one);
    else parts.push(...frames(waiting.splice(0)), line(one));
  }
  return [...parts, ...frames(waiting)];
}

const withCut = ({ cut }: Passage, ...content: Child[]) =>
  element("div", { className: "passage" }, content, cut && element("p", { className: "cut" }, cut));

export const errorText = (passage: Passage): HTMLElement =>
  withCut(
    passage,
    passage.title && element("h4", {}, passage.title),
    element("pre", { className: "failure", tabIndex: 0 }, linesOf(passage.text)),
  );

export const logText = (passage: Passage): HTMLElement =>
  withCut(passage, element("div", { className: "log", tabIndex: 0 }, element("pre", {}, linesOf(passage.text))));
