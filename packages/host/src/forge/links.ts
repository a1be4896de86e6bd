// Where GitHub and GitLab show a file, and the job that is running.
import { escape as escapeName } from "node:querystring";
import type { Env } from "../tree";

export interface ForgeLinks {
  /** @param path from the repository's top. */
  file(commit: string, path: string, first?: number, last?: number): string;
  run?: string;
}

/** Undefined on any other system. */
export function forgeLinks(env: Env): ForgeLinks | undefined {
  const { GITHUB_SERVER_URL = "https://github.com", GITHUB_REPOSITORY, GITHUB_RUN_ID, CI_PROJECT_URL } = env;
  const isGitHub = Boolean(GITHUB_REPOSITORY) && !env.GITLAB_CI;
  const project = webAddress(
    isGitHub ? `${GITHUB_SERVER_URL.replace(/\/$/, "")}/${GITHUB_REPOSITORY}` : CI_PROJECT_URL,
  );
  if (!project) return undefined;
  return {
    run: webAddress(isGitHub ? GITHUB_RUN_ID && `${project}/actions/runs/${GITHUB_RUN_ID}` : env.CI_JOB_URL),
    file(commit, path, first, last = first) {
      const names = Buffer.from(path).toString().split("/").map(escapeName);
      const address = `${project}${isGitHub ? "" : "/-"}/blob/${commit}/${names.join("/")}`;
      if (!first) return address;
      // These are shown rendered, with no lines, unless the source is asked for.
      const query = /\.(md|markdown|mdx|rst|adoc|org|csv|tsv|ipynb|svg)$/i.test(path) ? "?plain=1" : "";
      return `${address}${query}#L${first}${last === first ? "" : `-${isGitHub ? "L" : ""}${last}`}`;
    },
  };
}

function webAddress(text = ""): string | undefined {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) return undefined;
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/$/, "");
}
