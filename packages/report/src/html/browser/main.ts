import { listAt, type Row, type Shared, testAt } from "../row";
import { find } from "./dom";
import { TestList } from "./test-list";

const rows: Row[] = JSON.parse(find("#rows", HTMLScriptElement).text);
const shared: Shared = JSON.parse(find("#shared", HTMLScriptElement).text);
const list = rows.length > 0 ? new TestList(rows, shared) : undefined;

/** Opens the test, gate, file or line that the address names, or sets the list's controls from it. */
function follow(): void {
  const [id, choices] = [testAt(location.hash), listAt(location.hash)];
  if (id !== undefined) list?.reveal(id);
  if (choices) list?.choose(choices);
  const target = document.getElementById(choices ? "tests" : location.hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  target?.scrollIntoView();
}

follow();
window.addEventListener("hashchange", follow);
document.addEventListener("click", ({ target }) => {
  // A link to the address that the page has already changes nothing by itself.
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) follow();
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector<HTMLElement>("[type=search]");
  if (!search || event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
