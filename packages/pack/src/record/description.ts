import type { Status } from "@evidence/core/internal";
import type { Content } from "../entry";
import type { AttemptDetails, DetailsDescription } from "./details";

/** Becomes `tests/<id>/`. Keys in snake case are those of result.yaml. */
export interface TestDescription<Step = StepDescription> {
  /** The name of its folder. */
  id: string;
  status: Status;
  name?: string;
  suite?: string;
  /** The digest of its suite and name, if a secret in them was masked. */
  identity?: string;
  file?: string;
  line?: number;
  /** What its report called `file`, if that was found elsewhere. */
  written_file?: string;
  /** The report that it was imported from, by its path below the input. */
  report?: string;
  /** Its matrix leg, as in `{os: "linux"}`. */
  labels?: Record<string, string>;
  /** The component of the policy that its report belongs to. */
  component?: string;
  duration_ms?: number;
  tags?: string[];
  requirements?: string[];
  /** Oldest first, the last one included. */
  attempts?: { status: Status; duration_ms?: number; details?: AttemptDetails }[];
  /** By default, true if the attempts disagree. */
  flaky?: boolean;
  params_hash?: string;
  external_id?: Record<string, unknown>;
  environment?: Record<string, unknown>;
  steps?: Step[];
  logs?: LogDescription[];
  /** Becomes details.json, which the HTML report shows. */
  details?: DetailsDescription;
  /** The test's own source, kept at `path` in its folder and hashed. */
  definition?: { path: string; content: string | Uint8Array };
  video?: Media | { url: string };
  /** More files, by their path in the test's folder. */
  attachments?: Record<string, Content>;
  /** More keys for result.yaml. */
  extra?: Record<string, unknown>;
}

/** Its ordinal is its place in the list. A failed or broken step gets a failure record. */
export interface StepDescription {
  /** Part of the name of its folder. */
  id: string;
  status: Status;
  kind?: string;
  duration_ms?: number;
  expected?: string;
  actual?: string;
  failure?: FailureDescription;
  screenshot?: Media;
  postcondition?: { issues: PostconditionIssue[] };
  /** More keys for the step in result.yaml. */
  extra?: Record<string, unknown>;
}

export interface FailureDescription {
  message: string;
  type?: string;
  stack?: string;
  /** Shown in the pack's index of failures. */
  title?: string;
  /** More keys for the failure record, such as `page_state` or `triage`. */
  extra?: Record<string, unknown>;
}

export interface PostconditionIssue {
  /** Dotted; empty for the whole output. */
  path: string;
  message: string;
}

export interface LogDescription {
  name: string;
  content: Content;
  /** By default `text`. */
  format?: string;
  /** Its path in `logs/`; by default `<name>.log`. */
  file?: string;
}

export interface Media {
  /** Without the dot. */
  extension: string;
  content: Content;
}
