import type { PolicyDocument } from "./generated/policy";

/** A policy as it is written in YAML, with each schema inline. */
export interface Policy extends PolicyDocument {
  /** Of the text that it was loaded from. Without it, the verdict records the hash of its canonical JSON. */
  sha256?: string;
}
