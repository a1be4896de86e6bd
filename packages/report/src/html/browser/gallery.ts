import type { Picture, Row } from "../row";
import { type Child, element, find } from "./dom";

type Owner = Pick<Row, "pictures" | "steps">;

const image = ({ source, caption }: Picture) => element("img", { src: source, alt: `Screenshot. ${caption}` });

const button = (text: string, onclick: () => void) => element("button", { type: "button", onclick }, text);

/** The pictures of one step, or those of none. */
export function gallery(owner: Owner, step?: number): Child {
  const thumbnails = (owner.pictures ?? []).flatMap((picture, index) =>
    picture.step === step
      ? element(
          "button",
          { type: "button", onclick: () => view(owner, index) },
          image(picture),
          step === undefined && element("span", { title: picture.caption }, picture.caption),
        )
      : [],
  );
  return thumbnails.length > 0 && element("div", { className: "gallery" }, thumbnails);
}

function captionOf({ caption, step = -1 }: Picture, { steps = [] }: Owner): Child[] {
  const { number, label, status, error } = steps[step] ?? {};
  if (!status) return [element("p", {}, caption)];
  const chip = element("span", { className: `chip ${status}` }, status);
  return [element("p", {}, chip, ` Step ${number}: ${label}`), error && element("pre", {}, error)];
}

/** At full size. The buttons and the arrow keys go round the test's other pictures. */
function view(owner: Owner, first: number): void {
  const { pictures = [] } = owner;
  const viewer = find("#viewer", HTMLDialogElement);
  const position = element("span", { className: "muted" });
  const frame = element("div", { className: "frame", ariaLive: "polite" });
  let index = first;
  function move(by: number): void {
    index = (index + by + pictures.length) % pictures.length;
    const picture = pictures[index];
    if (!picture) return;
    position.textContent = `${index + 1} of ${pictures.length}`;
    frame.replaceChildren(element("div", {}, captionOf(picture, owner), image(picture)));
  }

  const arrows = pictures.length > 1 && [button("Previous", () => move(-1)), button("Next", () => move(1))];
  const close = button("Close", () => viewer.close());
  viewer.replaceChildren(element("nav", {}, position, arrows, close), frame);
  viewer.onkeydown = ({ key }) => {
    if (key === "ArrowLeft") move(-1);
    if (key === "ArrowRight") move(1);
  };
  move(0);
  viewer.showModal();
  close.focus();
}
