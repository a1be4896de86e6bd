// The data that the page embeds for its script. All its text is inert.

/** In the order in which they are listed. */
export const STATUSES = ["failed", "broken", "waived", "passed", "skipped"] as const;

export const PAST_RESULTS = ["none", "passed", "failed", "flaky"] as const;

export type RowStatus = (typeof STATUSES)[number];

/** What a test, or one attempt at it, left behind. */
export interface Traces {
  errors?: Passage[];
  output?: Passage[];
  pictures?: Picture[];
  files?: RowFile[];
}

export interface Row extends Traces {
  id: string;
  title: string;
  status: RowStatus;
  ms?: number;
  /** `file:line`. */
  place?: string;
  flaky?: true;
  /** On some commit of the history. */
  wasFlaky?: true;
  /** Its results in the latest recorded runs, the oldest first: each digit is a place in `PAST_RESULTS`. */
  recent?: string;
  isNewFailure?: true;
  /** Each as `os=linux`. */
  labels?: string[];
  tags?: string[];
  /** The start of the first failure's message, or the reason for a skip. */
  summary?: string;
  /** Its waivers, its flakiness, and the reason for a skip. */
  notes?: string[];
  component?: string;
  /** Its result is an earlier run's. */
  isCarried?: true;
  /** The place of its cause among those that the page lists. */
  cause?: number;
  /** Its place in `Shared.suiteOutputs`. */
  suiteOutput?: number;
  steps?: RowStep[];
  attempts?: RowAttempt[];
  /** Where its details are, if some did not fit in the page. */
  cut?: string;
}

/** What many rows have in common. */
export interface Shared {
  suiteOutputs: Passage[][];
  /** That of each of a row's `recent` results. */
  commits: string[];
}

export interface Passage {
  title?: string;
  text: string;
  /** How much of it was cut, and where the rest is. */
  cut?: string;
}

export interface RowStep {
  /** As in `2.1`, for the first step inside the second. */
  number: string;
  label: string;
  status: RowStatus;
  ms?: number;
  /** The start of its error. */
  error?: string;
}

export interface RowAttempt extends Traces {
  status: RowStatus;
  ms?: number;
}

export interface Picture {
  caption: string;
  /** A `data:` URL. */
  source: string;
  /** The place of its step in the row's. */
  step?: number;
}

/** An attachment that is not a picture. It has one of `text`, `download` and `leftOut`. */
export interface RowFile {
  name: string;
  text?: string;
  cut?: string;
  download?: { fileName: string; source: string };
  /** Why it is not in the page. */
  leftOut?: string;
}

export const labelledTitle = ({ title, labels }: Row): string => (labels ? `${title} [${labels.join(", ")}]` : title);

/** Each filter of the list that the row passes, as `name=value`. */
export const filtersOf = ({
  status,
  isNewFailure,
  flaky,
  wasFlaky,
  isCarried,
  component,
  cause,
  labels = [],
}: Row): string[] =>
  [
    `status=${status}`,
    isNewFailure && "status=new failures",
    flaky && "status=flaky",
    wasFlaky && "status=known flaky",
    isCarried && "status=carried",
    component !== undefined && `component=${component}`,
    cause !== undefined && `cause=${cause + 1}`,
    ...labels.map((label) => `label.${label}`),
  ].filter((filter) => typeof filter === "string");

const TEST_ADDRESS = "#test/";
const LIST_ADDRESS = "#tests";

export const addressOfTest = (id: string): string => TEST_ADDRESS + encodeURIComponent(id);

export function testAt(address: string): string | undefined {
  if (!address.startsWith(TEST_ADDRESS)) return undefined;
  // Unlike `decodeURIComponent`, this does not throw for an address that was cut short.
  return new URLSearchParams(`id=${address.slice(TEST_ADDRESS.length)}`).get("id") ?? undefined;
}

/** The list with its search, filters and order, by the names of their controls. */
export function addressOfList(choices: Record<string, string>): string {
  const query = `${new URLSearchParams(choices)}`;
  return query ? `${LIST_ADDRESS}?${query}` : LIST_ADDRESS;
}

export function listAt(address: string): URLSearchParams | undefined {
  const [start] = address.split("?", 1);
  return start === LIST_ADDRESS ? new URLSearchParams(address.slice(start.length)) : undefined;
}
