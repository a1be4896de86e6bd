import type { Picture } from "../row";
import { element, find } from "./dom";

const image = ({ source, caption }: Picture) => element("img", { src: source, alt: `Screenshot. ${caption}` });

export function gallery(pictures: readonly Picture[]): HTMLElement {
  const thumbnails = pictures.map((picture, index) =>
    element("button", { type: "button", onclick: () => view(pictures, index) }, image(picture), picture.caption),
  );
  return element("div", { className: "gallery" }, thumbnails);
}

/** At full size. The arrow keys go through the test's other pictures. */
function view(pictures: readonly Picture[], index: number): void {
  const viewer = find("#viewer", HTMLDialogElement);
  const picture = pictures[index];
  if (!picture) return;
  const close = element("button", { type: "button", onclick: () => viewer.close() }, "Close");
  const position = pictures.length > 1 ? ` (${index + 1} of ${pictures.length}; ← → for the others)` : "";
  viewer.replaceChildren(element("p", {}, picture.caption + position, close), image(picture));
  viewer.onkeydown = ({ key }) => {
    if (key === "ArrowLeft") view(pictures, index - 1);
    if (key === "ArrowRight") view(pictures, index + 1);
  };
  if (!viewer.open) viewer.showModal();
  close.focus();
}
