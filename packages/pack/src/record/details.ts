// tests/<id>/details.json, as test-details.schema.json describes it, and the attachments that it lists.
import type { Status } from "@evidence/core/internal";
import type { Content, Entry } from "../entry";

/** What a report said of a test beyond its result. */
export interface DetailsDescription extends Pick<AttemptDetails, "errors" | "attachments"> {
  skip_reason?: string;
  steps?: { name: string; status: Status; duration_ms?: number; depth: number }[];
}

export interface AttemptDetails {
  errors?: { message?: string; type?: string; stack?: string; expected?: string; actual?: string }[];
  stdout?: string;
  stderr?: string;
  attachments?: AttachmentDescription[];
}

/** Its content, or why that was left out. */
export type AttachmentDescription = { name: string; step?: number } & (
  | { content: Content; extension: string }
  | { left_out: string }
);

interface Detailed {
  id: string;
  details?: DetailsDescription;
  attempts?: readonly { status: Status; details?: AttemptDetails }[];
}

export const hasDetails = ({ details, attempts }: Detailed): boolean =>
  details !== undefined || attempts?.some((attempt) => attempt.details) === true;

export function* detailEntries(test: Detailed): Iterable<Entry> {
  if (!hasDetails(test)) return;
  const { id, details, attempts } = test;
  const paths = new Map<Content, string>();
  function listed(attachment: AttachmentDescription) {
    if (!("content" in attachment)) return attachment;
    const { name, step, content, extension } = attachment;
    const path = paths.get(content) ?? `attachments/${paths.size + 1}-${fileNameOf(name, extension)}`;
    paths.set(content, path);
    return { name, path, step };
  }
  const withPaths = (owner: AttemptDetails = {}) => ({ ...owner, attachments: owner.attachments?.map(listed) });
  const document = {
    evidence_details: 1,
    ...withPaths(details),
    attempts: attempts?.map((attempt) => withPaths(attempt.details)),
  };
  for (const [content, path] of paths) yield { path: `tests/${id}/${path}`, content };
  yield { path: `tests/${id}/details.json`, content: `${JSON.stringify(document)}\n` };
}

/** Safe on every system, whatever the report called it. */
function fileNameOf(name: string, extension: string): string {
  const stem = name.endsWith(`.${extension}`) ? name.slice(0, -extension.length - 1) : name;
  return `${stem.slice(0, 40).replace(/[^\w-]+/g, "-")}.${/^\w{1,10}$/.test(extension) ? extension : "bin"}`;
}
