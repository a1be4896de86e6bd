import type { Entry } from "../entry";
import { yamlText } from "../yaml-text";
import type { LogDescription, TestDescription } from "./description";
import { failureRecordOf, resultOf } from "./result";
import { stepFolder } from "./summary";

export const yamlEntry = (path: string, value: unknown): Entry => ({ path, content: yamlText(value) });

/** The files of one test: enough for L0, and for L1 once it has a log and a `steps/` folder. */
export function* testEntries(test: TestDescription): Iterable<Entry> {
  const { id, steps = [], logs = [], definition, video, attachments = {} } = test;
  const folder = `tests/${id}`;
  if (definition) yield { path: `${folder}/${definition.path}`, content: definition.content };
  for (const [index, step] of steps.entries()) {
    const at = stepFolder(id, index + 1, step.id);
    const record = failureRecordOf(step);
    if (record) yield yamlEntry(`${at}/failure.yaml`, record);
    if (step.screenshot)
      yield { path: `${at}/screenshot.${step.screenshot.extension}`, content: step.screenshot.content };
  }
  for (const log of logs) yield { path: `${folder}/logs/${fileOf(log)}`, content: log.content };
  if (logs.length > 0) yield yamlEntry(`${folder}/logs/meta.yaml`, logsMetaOf(logs));
  if (video && "url" in video) yield yamlEntry(`${folder}/video.yaml`, { url: video.url });
  else if (video) yield { path: `${folder}/video.${video.extension}`, content: video.content };
  for (const [path, content] of Object.entries(attachments)) yield { path: `${folder}/${path}`, content };
  // Last, so that a live test that has a result has everything that the result names.
  yield yamlEntry(`${folder}/result.yaml`, resultOf(test));
}

const fileOf = ({ name, file }: LogDescription): string => file ?? `${name}.log`;

const logsMetaOf = (logs: readonly LogDescription[]) => ({
  logs: logs.map((log) => ({ name: log.name, file: fileOf(log), format: log.format ?? "text" })),
});
