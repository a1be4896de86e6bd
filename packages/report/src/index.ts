export { blockersLine, briefOfError } from "./correction";
export { MAX_BRIEF_BYTES } from "./limits";
export type { ChangedSource, RenderContext, TestEdit } from "./output";
export { OUTPUT_FORMATS, type OutputFormat, render } from "./render";
export { table } from "./table";
export { approvalLines } from "./wording/approval";
export { quantity } from "./wording/numbers";
export { oneLine, present } from "./wording/text";
export { type JunitCase, junitText } from "./wording/xml";
