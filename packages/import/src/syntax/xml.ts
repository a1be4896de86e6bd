import { SaxesParser } from "saxes";
import { MAX_NESTING, MAX_TOKEN_CHARACTERS } from "../limits";
import { Malformed } from "./malformed";
import { decimal } from "./quantities";

export class XmlElement {
  text = "";
  /** Those that no visitor took. */
  readonly children: XmlElement[] = [];

  constructor(
    /** Without any prefix. A comment directly in the root is an element named `#comment`. */
    readonly name: string,
    readonly attributes: Readonly<Record<string, string>>,
    readonly parent: XmlElement | undefined,
    readonly line: number,
  ) {}

  /** The first element at that path of names. */
  child(name: string, ...path: string[]): XmlElement | undefined {
    const child = this.children.find((element) => element.name === name);
    return path[0] === undefined ? child : child?.child(path[0], ...path.slice(1));
  }

  /** An attribute that is a line number or a count. It must be there, unless it has a default. */
  count(key: string, byDefault?: number): number {
    const value = decimal(this.attributes[key]) ?? (key in this.attributes ? undefined : byDefault);
    if (value === undefined || !Number.isInteger(value) || value < 0)
      throw new Malformed(`\`${key}\` is not a whole number`, this.line);
    return value;
  }
}

/** Is given each element as it ends. An element stays in its parent only if this returns `"keep"`, so memory stays flat. */
export type XmlVisitor = (element: XmlElement) => "keep" | undefined;

/** Lets through the control characters that runners copy from test output, raw or as references, and nothing else. */
class Parser extends SaxesParser<{ xmlns: false }> {
  private recent = "";
  private written = 0;

  feed(chunk: string): void {
    this.recent = this.recent.slice(-16) + chunk;
    this.written += chunk.length;
    this.write(chunk);
  }

  override fail(message: string): this {
    const at = this.recent.length - (this.written - this.position);
    const before = this.recent.slice(Math.max(0, at - 16), at);
    if (message === "disallowed character." && !before.endsWith("<")) return this;
    if (message === "malformed character entity." && /&#x?[\da-f]+;$/i.test(before)) return this;
    throw new Malformed(`it is cut or malformed XML: ${message.slice(0, 200).replace(/\.$/, "")}`, this.line);
  }
}

/** A declaration that could be read as ASCII is not in UTF-16, whatever it says, and ASCII is a part of UTF-8. */
export function declaredEncoding(head: string): string | undefined {
  const [, declared] = /^\s*<\?xml[^>]*?\sencoding\s*=\s*["']([^"']+)/.exec(head.slice(0, 200)) ?? [];
  return declared && !/^(utf|ucs|unicode$|(us-)?ascii$)/i.test(declared) ? declared : undefined;
}

/** Checks the whole document. `visitorFor` is asked once, and gives none to stop there. */
export function readXml(
  chunks: Iterable<string>,
  visitorFor: (root: XmlElement, firstChild: string) => XmlVisitor | undefined,
): void {
  const tree = new TreeBuilder();
  let visit: XmlVisitor | undefined;
  for (const chunk of chunks) {
    tree.feed(chunk);
    if (!tree.root || !tree.firstChild) continue;
    visit ??= visitorFor(tree.root, tree.firstChild);
    if (!visit) return;
    tree.handOver(visit);
  }
  if (tree.root && !visit) {
    visit = visitorFor(tree.root, "");
    if (!visit) return;
    tree.handOver(visit);
  }
  tree.parser.close();
}

class TreeBuilder {
  readonly parser = new Parser({ xmlns: false });
  private readonly ended: XmlElement[] = [];
  root: XmlElement | undefined;
  firstChild: string | undefined;
  private open: XmlElement | undefined;
  private depth = 0;
  private sinceLastEnd = 0;
  private hasBegun = false;

  constructor() {
    this.parser.on("opentag", ({ name, attributes }) => this.start(name, attributes));
    this.parser.on("closetag", () => this.end());
    this.parser.on("text", (text) => this.addText(text));
    this.parser.on("cdata", (text) => this.addText(text));
    this.parser.on("comment", (text) => {
      if (this.depth !== 1) return;
      this.start("#comment", {});
      this.addText(text);
      this.end();
    });
  }

  feed(chunk: string): void {
    // Templates often leave a blank line above the declaration, where XML allows none.
    const text = this.hasBegun ? chunk : chunk.trimStart();
    this.parser.line += chunk.slice(0, chunk.length - text.length).split("\n").length - 1;
    this.hasBegun ||= text !== "";
    const seen = this.ended.length;
    this.parser.feed(text);
    this.sinceLastEnd = this.ended.length > seen ? 0 : this.sinceLastEnd + text.length;
    if (this.sinceLastEnd > MAX_TOKEN_CHARACTERS)
      throw new Malformed(`an element has more than ${MAX_TOKEN_CHARACTERS} characters`, this.parser.line);
  }

  handOver(visit: XmlVisitor): void {
    for (const element of this.ended) if (visit(element)) element.parent?.children.push(element);
    this.ended.length = 0;
  }

  private start(name: string, attributes: Record<string, string>): void {
    const { line } = this.parser;
    if (++this.depth > MAX_NESTING) throw new Malformed(`it nests deeper than ${MAX_NESTING} levels`, line);
    this.open = new XmlElement(name.slice(name.indexOf(":") + 1), attributes, this.open, line);
    this.root ??= this.open;
    if (this.depth === 2 && name !== "#comment") this.firstChild ??= this.open.name;
  }

  private end(): void {
    if (this.open) this.ended.push(this.open);
    this.open = this.open?.parent;
    this.depth--;
  }

  private addText(text: string): void {
    const { open } = this;
    // Indentation is not kept, or a suite would gather a piece for each of its tests.
    if (open && open.text.length <= MAX_TOKEN_CHARACTERS && (open.text !== "" || /\S/.test(text))) open.text += text;
  }
}
