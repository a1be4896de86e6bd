import { duration } from "../../wording/numbers";

export type Child = Node | string | false | undefined;

/** Strings become text nodes, so nothing from a report is ever parsed as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

/** A `details` whose content is built when it is first opened. */
export function folded(className: string, head: Child[], content: () => Node, open = false): HTMLDetailsElement {
  const details = element("details", { className, open }, element("summary", {}, head));
  if (open) details.append(content());
  else details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

export function find<T extends Element>(selector: string, kind: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

export const time = (ms: number | undefined): HTMLElement =>
  element("span", { className: "time" }, ms !== undefined && duration(ms));
