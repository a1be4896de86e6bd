// Git repositories over HTTP, and a proxy that no request should reach. Both are on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { scratch } from "../cli";
import { GIT_ENV, git } from "../git";

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves the repositories below `root`. Only acme/evidence is public, and its files are also at `/raw/`. */
export async function hosting({ readers, writer }) {
  const root = scratch();
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://host");
    const [, commit, file] = /^\/raw\/acme\/evidence\/(\w+)\/(.+)/.exec(pathname) ?? [];
    if (file) return response.end(git(root, "-C", "acme/evidence.git", "show", `${commit}:${file}`));
    const [, token] = atob(request.headers.authorization?.replace("Basic ", "") ?? "").split(":");
    const allowed = request.url.includes("receive-pack") ? [writer] : [writer, ...readers];
    if (!pathname.startsWith("/acme/evidence") && !allowed.includes(token))
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();

    const backend = spawn("git", ["http-backend"], {
      env: {
        ...GIT_ENV,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers["git-protocol"],
        REMOTE_USER: "someone",
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      },
    });
    request.pipe(backend.stdin);
    const answer = await buffer(backend.stdout);
    const end = answer.indexOf("\r\n\r\n");
    const headers = Object.fromEntries(`${answer.subarray(0, end)}`.split("\r\n").map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(headers.Status ?? "200", 10), headers).end(answer.subarray(end + 4));
  });
  return { root, url: await listening(server) };
}

/** Variables for an emulator, with an empty home. `strays` lists what it asked of any other host, in vain. */
export async function offline() {
  const strays = [];
  const refuse = (request) => {
    strays.push(request.url);
    request.socket.destroy();
  };
  // gitlab-ci-local does not heed `no_proxy`.
  const relay = async (request, response) =>
    new URL(request.url).hostname === "127.0.0.1"
      ? response.end(await (await fetch(request.url)).text())
      : refuse(request);
  const proxy = await listening(createServer(relay).on("connect", refuse));
  const proxies = { http_proxy: proxy, https_proxy: proxy, all_proxy: proxy, no_proxy: "127.0.0.1" };
  const home = scratch();
  const env = {
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
    HOME: home,
    XDG_CACHE_HOME: home,
    XDG_CONFIG_HOME: home,
    TMPDIR: scratch(),
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  return { env, strays };
}
