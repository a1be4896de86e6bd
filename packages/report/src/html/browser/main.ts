import type { Row } from "../row";
import { find } from "./dom";
import { TestList } from "./test-list";

const rows: Row[] = JSON.parse(find("#rows", HTMLScriptElement).text);

if (rows.length > 0) {
  const list = new TestList(rows);
  const search = find("[type=search]", HTMLInputElement);

  document.addEventListener("click", (event) => {
    const id = event.target instanceof HTMLElement ? event.target.dataset.test : undefined;
    if (id === undefined) return;
    event.preventDefault();
    // So that Back returns to the gate.
    if (location.hash !== "#tests") location.hash = "#tests";
    list.reveal(id);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });
}
