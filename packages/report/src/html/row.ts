// The data that the page embeds for its script. All its text is inert.

/** In the order in which they are listed. */
export const STATUSES = ["failed", "broken", "waived", "passed", "skipped"] as const;

export type RowStatus = (typeof STATUSES)[number];

export interface Row {
  id: string;
  title: string;
  status: RowStatus;
  ms?: number;
  /** `file:line`. */
  place?: string;
  flaky?: true;
  tags?: string[];
  /** The start of the first failure's message. */
  summary?: string;
  /** Its waivers, and what was left out of the page. */
  notes?: string[];
  steps?: RowStep[];
  pictures?: Picture[];
}

export interface RowStep {
  label: string;
  status?: RowStatus;
  ms?: number;
  failure?: string;
}

export interface Picture {
  caption: string;
  /** A `data:` URL. */
  source: string;
}
