import { counted } from "../../wording/numbers";
import type { Row, RowStep } from "../row";
import { type Child, element, folded, time } from "./dom";
import { gallery } from "./gallery";

const MOST_UNFOLDED = 12;
const BEFORE_THE_FAILURE = 2;

/** Each with its number, status, error and screenshots. Of many, those well before the failure are folded. */
export function stepList(row: Row): Child {
  const { steps } = row;
  if (!steps) return undefined;
  const item = ({ number, label, status, ms, error }: RowStep, index: number) => {
    const name = element("span", {}, element("span", { className: "muted" }, number), " ", label);
    const detail = element("div", {}, name, error && element("pre", {}, error), gallery(row, index));
    detail.style.paddingLeft = `${Math.min(number.split(".").length - 1, 6)}rem`;
    return element("li", { className: status }, element("b", {}, status), detail, time(ms));
  };
  const list = (from: number, to: number) =>
    element(
      "ol",
      { className: "steps" },
      steps.slice(from, to).map((step, index) => item(step, from + index)),
    );

  const failed = steps.findIndex(({ status }) => status === "failed" || status === "broken");
  const start =
    steps.length <= MOST_UNFOLDED ? 0 : failed < 0 ? steps.length : Math.max(failed - BEFORE_THE_FAILURE, 0);
  return element(
    "div",
    { className: "part" },
    element("h4", {}, counted(steps.length, "step")),
    start > 0 && folded("more", [start < steps.length ? `The first ${start}` : "Show them"], () => list(0, start)),
    list(start, steps.length),
  );
}
