import { describe, expect, test, vi } from "vitest";
import { forge, TOKEN } from "../../../test/support/forge";
import { keepComment } from "../src";

const marker = "<!-- ours -->";
const bodyOf = (text) => `${marker}\n\n${text}`;
const keep = ({ env }, text, timeout?) => keepComment({ marker, text }, env, timeout);
const bodies = ({ comments }) => comments.map(({ body }) => body);
const sent = ({ requests }, method) => requests.filter((request) => request.method === method);
const never = () => new Promise(() => {});

/** Answers the first `times` requests of a method with `answer(serve)`. */
function failing(method, times, answer) {
  let left = times;
  return { intercept: (request, serve) => (request.method === method && left-- > 0 ? answer(serve) : serve()) };
}

/** The message and the hint of the refusal, which never hold the token. */
async function refusal(promise) {
  const error = await promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
  const text = `${error.message}. ${error.hint}`;
  expect(text).not.toContain(TOKEN);
  return text;
}

describe.each(["github", "gitlab"])("%s", (name) => {
  test("the comment is found on a later page, among quotations and copies, and edited", async () => {
    const service = await forge(name);
    const chat = () => Array.from({ length: 120 }, () => service.add("ann", "Looks good"));
    service.add("mallory", bodyOf("a copy"));
    chat();
    await keep(service, "first");
    chat();
    service.add("bob", `> ${marker}\n> first\n\nWhy?`);
    service.add(service.owner, `> ${marker}\n> first\n\nBecause.`);
    service.add(service.owner, "<!-- another policy's -->");
    service.add(null, "From a deleted account");
    const expected = bodies(service).map((body) => (body === bodyOf("first") ? bodyOf("second") : body));
    await keep(service, "second");
    expect(bodies(service)).toEqual(expected);
    expect(expected).toContain(bodyOf("second"));
  });

  test("it waits as long as `retry-after` asks", async () => {
    const status = name === "github" ? 403 : 429;
    const service = await forge(
      name,
      failing("POST", 1, () => ({ status, headers: { "retry-after": "1" } })),
    );
    await keep(service, "text");
    const [refused, accepted] = sent(service, "POST");
    expect(accepted.at - refused.at).toBeGreaterThan(950);
    expect(bodies(service)).toEqual([bodyOf("text")]);
  });

  test.each([
    [429, { "retry-after": "3600" }],
    [403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "4102444800" }],
  ])("a long wait after %i is not sat out", async (status, headers) => {
    const service = await forge(name, { intercept: () => ({ status, headers }) });
    expect(await refusal(keep(service, "text"))).toContain("rate limit");
    expect(service.requests).toHaveLength(1);
  });

  test("a token that may only read is told what it needs, and does not try again", async () => {
    const service = await forge(
      name,
      failing("POST", 9, () => ({ status: 403, json: { message: `${TOKEN} is read-only` } })),
    );
    expect(await refusal(keep(service, "text"))).toMatch(/status 403.*(pull-requests: write|`api` scope)/);
    expect(sent(service, "POST")).toHaveLength(1);
  });

  test.each([
    ["a 502 before it took effect", () => ({ status: 502 }), 2],
    ["a 502 after it took effect", (serve) => serve() && { status: 502 }, 1],
    ["no answer after it took effect", (serve) => serve() && never(), 1],
  ])("a POST that gets %s leaves one comment", async (_, answer, posts) => {
    const service = await forge(name, failing("POST", 1, answer));
    await keep(service, "text", 700);
    expect(bodies(service)).toEqual([bodyOf("text")]);
    expect(sent(service, "POST")).toHaveLength(posts);
  });

  test("two jobs at once leave one comment", async () => {
    const service = await forge(name);
    await Promise.all([keep(service, "text"), keep(service, "text")]);
    expect(bodies(service)).toEqual([bodyOf("text")]);
  });

  test("neither a redirect nor a link takes the token to another host", async () => {
    const other = await forge(name);
    const moved = await forge(name, {
      intercept: ({ url }) => ({ status: 307, headers: { location: other.origin + url.pathname } }),
    });
    expect(await refusal(keep(moved, "text"))).toContain(`redirected to ${other.origin}`);
    const linking = await forge(name, {
      intercept({ url }, serve) {
        const link = `<${other.origin}${url.pathname}?page=2>; rel="next"`;
        return url.search === "?per_page=100" ? { ...serve(), headers: { link } } : serve();
      },
    });
    await keep(linking, "text");
    expect(other.requests).toHaveLength(1);
    expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
  });
});

test("a POST that may still take effect is not repeated", async () => {
  const service = await forge("github", failing("POST", 1, never));
  expect(await refusal(keep(service, "text", 700))).toContain("did not answer in time");
  expect(sent(service, "POST")).toHaveLength(1);
});

test("the time limit covers the body of an answer", async () => {
  const service = await forge(
    "github",
    failing("GET", 1, () => ({ headers: { "content-length": 99 } })),
  );
  await keep(service, "text", 700);
  expect(bodies(service)).toEqual([bodyOf("text")]);
});

test("a 503 is retried at once, although GitHub says when its limit resets", async () => {
  const headers = { "x-ratelimit-remaining": "999", "x-ratelimit-reset": "4102444800" };
  const service = await forge(
    "github",
    failing("PATCH", 1, () => ({ status: 503, headers })),
  );
  service.add(service.owner, bodyOf("old"));
  await keep(service, "new");
  expect(bodies(service)).toEqual([bodyOf("new")]);
});

test.each(["ann", "release-app[bot]"])("the token of %s keeps one comment too", async (owner) => {
  const service = await forge("github", { owner });
  await keep(service, "first");
  await keep(service, "second");
  expect(bodies(service)).toEqual([bodyOf("second")]);
});

test("with an app's token, a run with no verdict replaces the old result, and starts no comment", async () => {
  const service = await forge("github", { owner: "release-app[bot]" });
  const withdraw = () => keepComment({ marker, text: "none", onlyEdit: true }, service.env);
  service.add("mallory", bodyOf("a copy"));
  await withdraw();
  expect(sent(service, "POST")).toEqual([]);
  service.add("other-app[bot]", bodyOf("another's"));
  await keep(service, "pass");
  await withdraw();
  expect(bodies(service)).toEqual(["a copy", "another's", "none"].map(bodyOf));
});

describe.each([403, 429])("GitHub's secondary limit, as a %i that names no wait", (status) => {
  const limited = () => ({ status, json: { message: "You have exceeded a secondary rate limit." } });
  /** Lets each minute pass at once. */
  function countMinutes() {
    const real = setTimeout;
    const timers = vi.spyOn(globalThis, "setTimeout");
    timers.mockImplementation((action, ms, ...more) => real(action, ms === 60_000 ? 0 : ms, ...more));
    return () => timers.mock.calls.filter(([, ms]) => ms === 60_000).length;
  }

  test("is sat out for a minute", async () => {
    const [service, minutes] = [await forge("github", failing("POST", 1, limited)), countMinutes()];
    await keep(service, "text");
    expect([minutes(), bodies(service)]).toEqual([1, [bodyOf("text")]]);
  });

  test("is named if it lasts", async () => {
    const [service, minutes] = [await forge("github", { intercept: limited }), countMinutes()];
    expect(await refusal(keep(service, "text"))).toContain("rate limit");
    expect(minutes()).toBe(1);
  });
});

test("a comment that is deleted before it can be edited is posted again", async () => {
  const service = await forge(
    "github",
    failing("PATCH", 1, (serve) => service.comments.pop() && serve()),
  );
  service.add(service.owner, bodyOf("old"));
  await keep(service, "new");
  expect(bodies(service)).toEqual([bodyOf("new")]);
});

test("nothing is posted while the comments cannot be listed", async () => {
  const service = await forge("gitlab", {
    intercept: ({ url }, serve) => (url.search ? { json: { message: "Sign in" } } : serve()),
  });
  expect(await refusal(keep(service, "text"))).toContain("does not answer as GitLab's API does");
  expect(sent(service, "POST")).toEqual([]);
});

test("no network, and each missing or wrong variable, is named", async () => {
  const { env, stop } = await forge("github");
  await stop();
  const withEnv = (more) => refusal(keep({ env: { ...env, ...more } }, "text"));
  expect(await withEnv({})).toContain("could not be reached (ECONNREFUSED)");
  expect(await withEnv({ GITHUB_TOKEN: "" })).toContain("GITHUB_TOKEN is not set");
  expect(await withEnv({ GITHUB_TOKEN: `${TOKEN}\nmore` })).toContain("GITHUB_TOKEN holds more than a token");
  expect(await withEnv({ GITHUB_API_URL: "127.0.0.1" })).toContain("GITHUB_API_URL is not a URL");
  expect(await withEnv({ GITHUB_EVENT_PATH: "" })).toContain("not a job for a pull request");
});
