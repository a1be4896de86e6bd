/** What a merged pack calls the source at `index` (from 0) of its `merged_from`. */
export const sourceLabel = (index: number, runId: string): string => `${index + 1}-${runId.replace(/[^\w.-]/g, "-")}`;
