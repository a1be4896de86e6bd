import { UsageError, valueAt } from "@evidence/core/internal";
import type { KyInstance } from "ky";
import { DEADLINE_MS, MAX_PAGES, MAX_RATE_LIMIT_WAIT_MS, REQUEST_TIMEOUT_MS, RETRIES } from "./limits";
import type { Service } from "./pull-request";

const TRY_AGAIN = "Run the job again later.";
const MAY_ASK_TO_WAIT = [403, 429, 503];

/** ky's time limit ends when `fetch` resolves, so that waits for the body too. */
async function wholeAnswer(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  await response.clone().arrayBuffer();
  return response;
}

/** GitHub may tell of its secondary limit only in words, and its docs then say to wait a minute. */
async function withWait(_request: Request, _options: unknown, response: Response): Promise<Response | undefined> {
  if (![403, 429].includes(response.status) || askedWait(response) !== undefined) return undefined;
  if (!/secondary rate limit/i.test(await response.text())) return undefined;
  return new Response(null, { status: response.status, headers: { "retry-after": "60" } });
}

/** Gives `work` a client of the service. Whatever goes wrong is thrown as a `UsageError`. */
export async function withClient<T>(
  service: Service,
  work: (http: KyInstance) => Promise<T>,
  timeout = REQUEST_TIMEOUT_MS,
) {
  const http = await connect(service, timeout);
  return work(http).catch((error) => {
    throw explained(error, service);
  });
}

/** It retries what may work the next time. */
async function connect({ api, token, headers, service }: Service, timeout: number): Promise<KyInstance> {
  const { default: ky } = await import("ky");
  const refuseOtherHosts = (_request: Request, _options: unknown, { url }: Response) => {
    if (new URL(url).origin === api.origin) return;
    const message = `${service} redirected to ${new URL(url).origin}, which is not given the token`;
    throw new UsageError(message, "Set the API's address to the one that answers.");
  };
  return ky.create({
    prefixUrl: api,
    // fetch drops this header on a redirect to another origin. It would keep GitLab's own PRIVATE-TOKEN.
    headers: { ...headers, authorization: `Bearer ${token}`, "user-agent": "evidence" },
    timeout,
    fetch: wholeAnswer,
    signal: AbortSignal.timeout(DEADLINE_MS),
    hooks: { afterResponse: [refuseOtherHosts, withWait] },
    retry: {
      limit: RETRIES,
      methods: ["get", "post", "put", "patch", "delete"],
      statusCodes: MAY_ASK_TO_WAIT,
      afterStatusCodes: MAY_ASK_TO_WAIT,
      shouldRetry({ error, retryCount }) {
        const response = responseOf(error);
        if (!response) return !(error instanceof UsageError);
        const wait = askedWait(response);
        // Undefined leaves it to ky, which waits as long as it was asked to.
        if (wait !== undefined) return wait * retryCount <= MAX_RATE_LIMIT_WAIT_MS ? undefined : false;
        return response.status === 429 || response.status >= 500;
      },
    },
  });
}

/** The items of every page of a list. */
export async function everyItem(http: KyInstance, path: string, filter = {}): Promise<unknown[]> {
  const all: unknown[] = [];
  let query: string | undefined = `?${new URLSearchParams({ ...filter, per_page: "100" })}`;
  for (let page = 0; query !== undefined; page++) {
    const response: Response = await http.get(path + query);
    const items: unknown = await response.json();
    if (!Array.isArray(items) || page === MAX_PAGES) throw new SyntaxError("not a list");
    all.push(...items);
    query = nextQuery(response);
  }
  return all;
}

/** Only the query is taken from the `Link` header, so that the token goes to no address but the API's. */
const nextQuery = ({ headers }: Response): string | undefined =>
  /<[^>?]*(\?[^>]*)>;\s*rel="?next\b/.exec(headers.get("link") ?? "")?.[1];

export async function tokenOwner(http: KyInstance, { nameField, bot }: Service): Promise<string> {
  try {
    return textAt(await http.get("user").json(), nameField);
  } catch (error) {
    if (bot && isForbidden(error)) return bot;
    throw error;
  }
}

/** Empty if there is none. */
export function textIn(answer: unknown, path: string): string {
  const value = valueAt(answer, path);
  return typeof value === "string" ? value : "";
}

/** The same, but it must be there. */
export function textAt(answer: unknown, path: string): string {
  const value = valueAt(answer, path);
  if (typeof value !== "string") throw new SyntaxError(`the answer has no ${path}`);
  return value;
}

/** For `catch`. */
export function unlessMissing(error: unknown): undefined {
  if (responseOf(error)?.status !== 404) throw error;
}

export const responseOf = (error: unknown): Response | undefined =>
  error instanceof Error && "response" in error && error.response instanceof Response ? error.response : undefined;

/** In milliseconds. GitHub says when its limit resets in every answer, but means "wait" only once none remains. */
function askedWait({ status, headers }: Response): number | undefined {
  if (!MAY_ASK_TO_WAIT.includes(status)) return undefined;
  const after = headers.get("retry-after");
  if (after) return /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  if (headers.get("x-ratelimit-remaining") !== "0") return undefined;
  return Number(headers.get("x-ratelimit-reset")) * 1000 - Date.now();
}

/** GitHub answers 403 both to a token without the right and to one that asks too often. */
function isForbidden(error: unknown): boolean {
  const response = responseOf(error);
  return response?.status === 403 && askedWait(response) === undefined;
}

/** It repeats no words of the server's or of fetch's, which might hold the token. */
function explained(error: unknown, { service, api, tokenHint }: Service): UsageError {
  if (error instanceof UsageError) return error;
  const response = responseOf(error);
  if (response) {
    const { status } = response;
    const answer = `${service} answered with status ${status}`;
    if (status === 429 || (status === 403 && !isForbidden(error)))
      return new UsageError(`${answer}, as its rate limit is reached`, TRY_AGAIN);
    return new UsageError(answer, [401, 403, 404].includes(status) ? tokenHint : TRY_AGAIN);
  }
  if (error instanceof Error && ["TimeoutError", "AbortError"].includes(error.name))
    return new UsageError(`${service} did not answer in time`, TRY_AGAIN);
  if (error instanceof SyntaxError)
    return new UsageError(`${api.origin} does not answer as ${service}'s API does`, "Check the API's address.");
  const code = error instanceof Error && error.cause instanceof Error && "code" in error.cause && error.cause.code;
  return new UsageError(
    `${api.origin} could not be reached${code ? ` (${code})` : ""}`,
    "Check the job's network. Behind a proxy, set NODE_USE_ENV_PROXY=1, with Node 24.",
  );
}
