import { dirname, resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { REPORT_EXTENSION } from "./inputs/names";
import { OUR_OUTPUT } from "./inputs/ours";
import { unreadable } from "./inputs/refusals";
import { search } from "./inputs/search";
import { isExitCodeFile } from "./inputs/walk";
import { readFile } from "./read-file";
import type { ReportSummary } from "./summary";

export type FoundReport = Pick<ReportSummary, "path" | "format" | "formatName" | "kind">;

const mayBeReport = (path: string) => REPORT_EXTENSION.test(path) || /\.(out|txt|cov|dat)$/.test(path);

/** What a search would make of one file. */
export async function kindOfFile(path: string, cwd: string): Promise<"report" | "ours" | "other" | "unreadable"> {
  if (isExitCodeFile(path)) return "report";
  try {
    const [file] = await search([path], { cwd });
    if (!file || file.passedOver) return "other";
    const read = await readFile({ ...file, isNamed: false }, { cwd, keepsOutput: false, mergesRetries: false });
    if (read === OUR_OUTPUT) return "ours";
    return typeof read === "string" ? "other" : "report";
  } catch {
    return "unreadable";
  }
}

/** The reports under a project's folder that can be read, by their path from it. Anything else is left out. */
export async function findReports(dir: string): Promise<FoundReport[]> {
  const cwd = resolve(dir);
  const orNothing = (error: unknown) =>
    unreadable(dir, error) instanceof UsageError ? undefined : Promise.reject(error);
  const found = new Map<string, FoundReport>();
  for (const candidate of (await search(["."], { cwd, isLenient: true }).catch(orNothing)) ?? []) {
    if (candidate.passedOver || !mayBeReport(candidate.path)) continue;
    const file = await readFile(candidate, { cwd, keepsOutput: false, mergesRetries: false }).catch(orNothing);
    if (typeof file !== "object") continue;
    const path = file.report.allure ? dirname(candidate.path) : candidate.path;
    found.set(path, { path, format: file.format.id, formatName: file.format.name, kind: file.format.kind });
  }
  return [...found.values()];
}
