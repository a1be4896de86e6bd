import { buffer } from "node:stream/consumers";
import { maskStrings } from "@evidence/core/internal";
import { maskBlocks, maskBytes } from "@evidence/core/node/internal";
import * as preset from "@secretlint/secretlint-rule-preset-recommend";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findSecrets, maskerFor } from "../src";

const joined = (...parts) => parts.join("");
const random = (length) => "aB3dE9fG7hJ2".repeat(40).slice(0, length);
const TOKEN = joined("ghp_", random(36));
const byShape = maskerFor({});

describe("a variable", () => {
  test.each([
    ["DEPLOY_TOKEN", "hunter2hunter2", true],
    ["npm_config__authToken", "hunter2hunter2", true],
    ["MYSQL_PWD", "hunter2hunter2", true],
    ["SIGNING_KEY", "hunter2hunter2", true],
    ["PASSPHRASE", "correct horse battery", true],
    ["SLACK_WEBHOOK_URL", "https://hooks.example.test/x/abcdefgh", true],
    ["DISCORD_WEBHOOK", "https://example.test/api/webhooks/12/aB3dE9", true],
    ["WEBHOOK_HOST", "https://example.test/", false],
    ["WEBHOOK_EVENT", "pull_request", false],
    ["API_KEY", "1234567", false],
    ["CACHE_KEY", "production", false],
    ["CACHE_KEY", `node-20-${"3f".repeat(20)}`, false],
    ["REDIS_CACHE_KEY", "hunter2hunter2", true],
    ["SONAR_PROJECT_KEY", "shop-api-v2", false],
    ["SECRETS_REGION", "us-east-1", false],
    ["TOKEN_TTL", "86400000", false],
    ["AUTH_URL", "http://localhost:8080/login/", false],
    ["AUTH_URL", "https://example.com/login?key=hunter2hunter2", true],
    ["INIT_PWD", process.cwd(), false],
    ["AWS_SECRET_ACCESS_KEY", "/hunter2/hunter2", true],
    ["POSTGRES_PASSWORD", "postgres", false],
    ["SUITE_KEY", "checkout-flow", false],
    ["GOOGLE_APPLICATION_CREDENTIALS", "/home/someone/key.json", false],
    ["PWD", "/home/someone", false],
    ["GIT_AUTHOR_EMAIL", "someone@example.com", false],
    ["TOKEN_FILE", "/run/secrets/token", false],
  ])("%s=%s is masked: %s", (name, value, isMasked) => {
    expect(maskerFor({ [name]: value })(`using ${value}.`)).toBe(`using ${isMasked ? "***" : value}.`);
  });

  const VALUE = 'k9X2 "é&/+w7Q4z1Lm0pR';
  const mask = maskerFor({
    SECRET: VALUE,
    A_TOKEN: "abcdefghi1",
    B_TOKEN: "ghi1klmnop",
    A_SECRET: "one 1 line\nline 2 two",
  });

  test.each([
    ["in JSON", JSON.stringify(VALUE).replace("é", "\\u00e9").replace("/", "\\/"), '"***"'],
    ["in a URL", `?t=${encodeURIComponent(VALUE)}&x`, "?t=***&x"],
    ["in a form", String(new URLSearchParams({ t: VALUE })), "t=***"],
    ["in XML", VALUE.replace("&", "&amp;").replace('"', "&quot;"), "***"],
    ["in base64", Buffer.from(VALUE).toString("base64"), "***"],
    ["after a name, in base64", `auth: ${Buffer.from(`me:${VALUE}`).toString("base64")}`, "auth: ***"],
    ["cut short", `got '${VALUE.slice(0, 7)}…'`, "got '***…'"],
    ["cut in the middle", `${VALUE.slice(0, 6)}...${VALUE.slice(-7)}`, "***...***"],
    ["cut with no sign", VALUE.slice(-12), "***"],
    ["in colours", `${VALUE.slice(0, 3)}\x1b[7m${VALUE.slice(3)}\x1b[27m`, "***"],
    ["by one of its lines", "said line 2 two", "said ***"],
    ["overlapping another", "abcdefghi1klmnop", "***"],
  ])("is known %s", (_, text, masked) => expect(mask(text)).toBe(masked));

  test("that starts as plain words do hides none of them", () => {
    const text = "production... https://api.example.com/v1/users";
    expect(maskerFor({ A_TOKEN: "production-9f3k", DSN: "https://api.example.com/v1/k9X2" })(text)).toBe(text);
  });
});

describe("a shape", () => {
  const SAMPLES = {
    aws: joined("AKIA", "Q3ZT7LMN2PXW5RBD"),
    npm: joined("npm_", "a".repeat(36)),
    slack: joined("https://hooks.slack.com/", "services/T01/B01/abc"),
    basicauth: joined("https://deployer:", "x9Fq2LmZ7@shop.dev"),
    openai: joined("sk-", "a".repeat(20), "T3Blbk", "FJ", "a".repeat(20)),
    anthropic: joined("sk-ant-", "api03-", "a".repeat(93), "AA"),
    groq: joined("gsk_", "a".repeat(52)),
    huggingface: joined("hf_", "a".repeat(34)),
    linear: joined("lin_api_", "a".repeat(40)),
    notion: joined("ntn_", "1".repeat(46)),
    sendgrid: joined("SG.", "a".repeat(22), ".", "a".repeat(43)),
    shopify: joined("shpat_", "a".repeat(32)),
    github: joined("github_pat_", "a".repeat(82)),
    gitlab: joined("glpat-", "a".repeat(20)),
    grafana: joined("glc_", "a".repeat(32)),
    "1password": joined("ops_", btoa(JSON.stringify({ secretKey: "a".repeat(102) }))),
    "database-connection-string": joined("postgres://app:", "x9Fq2LmZ@db.internal/shop"),
    "hashicorp-vault": joined("hvs.", "a".repeat(95)),
    vercel: joined("vcp_", "a".repeat(24)),
    databricks: joined("dapi", "a".repeat(32)),
    docker: joined("dckr_pat_", "a".repeat(27)),
    figma: joined("figd_", "a".repeat(40)),
  };

  test("of each of the scan's rules is masked", () => {
    const rules = preset.rules.map(({ meta }) => meta.id.replace("@secretlint/secretlint-rule-", ""));
    // These go by a file's name, are replaced by our own, or find nothing.
    expect([...Object.keys(SAMPLES), "gcp", "privatekey", "filter-comments"].sort()).toEqual(rules.sort());
    for (const [rule, sample] of Object.entries(SAMPLES))
      expect([rule, findSecrets(sample).length > 0, byShape(sample)]).toEqual([rule, true, "***"]);
  });

  test.each([
    [`expected '${TOKEN.slice(0, 12)}…' to be`, "expected '***' to be"],
    [`'${TOKEN.slice(0, 12)}...${TOKEN.slice(-10)}' ==`, "'***' =="],
    [`?next=a%3Ft%3D${TOKEN}`, "?next=a%3Ft%3D***"],
    [`"401\\n${TOKEN}"`, '"401\\n***"'],
    [`Authorization: Basic ${btoa("me:hunter2")}`, "Authorization: Basic ***"],
    [`Authorization: Bearer ${random(24)}`, "Authorization: Bearer ***"],
    [`body: ${btoa(`log of ${TOKEN}`)}`, "body: ***"],
    [joined("amqp2://app:", "p%40ss%2Fw0rd@queue"), "amqp2://app:***@queue"],
  ])("%s is masked", (text, masked) => expect(byShape(text)).toBe(masked));

  test.each([
    "Basic authentication works, and Bearer tokens too",
    "npm_config_http2Enabled hf_AutoModelForCausalLM ASIA_PACIFIC dapiHandlerTest",
    "com.example.shop.checkout.CheckoutServiceIntegrationTest",
    "https://user:password@localhost and redis://:$REDIS_PASSWORD@cache",
  ])("%s is none", (text) => expect(byShape(text)).toBe(text));
});

test("data keeps its hashes, and is the same object if it has no secret", () => {
  const commit = "3f".repeat(20);
  const mask = maskerFor({ BUILD_KEY: commit });
  expect(maskStrings({ head: commit, says: [commit], [TOKEN]: 1 }, mask)).toEqual({
    head: commit,
    says: ["***"],
    "***": 1,
  });
  const clean = { tests: [{ name: "a long enough name" }] };
  expect(maskStrings(clean, mask)).toBe(clean);
});

describe("a file", () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

  test.each([
    ["Latin-1", (text) => Buffer.from(text, "latin1")],
    ["UTF-8", (text) => Buffer.from(text)],
    ["UTF-16", utf16],
    ["UTF-16, big-endian", (text) => utf16(text).swap16()],
  ])("in %s keeps every other byte", (_, encode) => {
    expect(maskBytes(encode(`café\0 ${TOKEN}\r\n`), byShape)).toEqual(encode("café\0 ***\r\n"));
  });

  test("that is long is masked wherever its parts end", async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: -60, max: 20 }),
      fc.constantFrom("\n", " ", '"'),
      async (shift, mark) => {
        const text = (secret) =>
          `${`${"-".repeat(63)}${mark}`.repeat(2 ** 14 - 1).padEnd(2 ** 20 + shift, "-")}${mark}${secret}${mark}end`;
        const bytes = Buffer.from(text(TOKEN));
        const blocks = [bytes.subarray(0, 2 ** 20), bytes.subarray(2 ** 20)];
        expect((await buffer(maskBlocks(blocks, byShape))).toString() === text("***")).toBe(true);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });
});
