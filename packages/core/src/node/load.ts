import type { PackFacts } from "../facts";
import { type FactsOptions, readPack } from "../pack/read";
import { withPack } from "./open";

/** The facts of a live pack, a sealed one, or one at an http(s) URL. Rejects if the pack cannot be read at all. */
export const loadPackFacts = (path: string, options: FactsOptions = {}): Promise<PackFacts> =>
  withPack(path, (container) => readPack(container, options));
