import { expect, test } from "vitest";
import { commitId, judged, recorded, reportFacts } from "../../../test/support/history";
import { junit } from "../../../test/support/reports";
import { OUTPUT_FORMATS, render } from "../src/render";

const run = (wobbly, hits = 1) =>
  reportFacts({
    "j.xml": junit([
      ["wobbly", wobbly, 'file="a.test.js" line="3" time="2"'],
      ["steady", "passed"],
    ]),
    "lcov.info": `SF:a.js\nDA:1,1\nDA:2,${hits}\nend_of_record\n`,
  });

async function rendered(format) {
  const past = [
    [0, await run("failed")],
    [0, await run("passed")],
    [1, { steady: "passed" }],
    [2, await run("retried", 0)],
  ];
  const [facts, history] = [await run("failed"), { runs: await recorded(past) }];
  const context = { history, baseline: past[1][1], baselineRecord: { commit: commitId(0), id: "", sha256: "" } };
  return render([judged(facts, [{ metric: "totals.failed", max: 0 }], context)], format, { facts, history });
}

test.each(["terminal", ...OUTPUT_FORMATS.filter((format) => format !== "badge")])(
  "%s says that a failure is known to be flaky",
  async (format) => {
    expect(await rendered(format)).toContain(
      format === "details" ? '"flaky_commits": 2' : "known to be flaky: 2 of 2 commits",
    );
  },
);

test.each(["terminal", "markdown", "html"])("%s names the commit of a recorded baseline", async (format) => {
  expect(await rendered(format)).toMatch(/baseline.{1,25}0000000/i);
});

test("the page plots each commit's latest run, and has each test's recent results", async () => {
  const page = await rendered("html");
  const plots = page.split('class="card padded trend"').slice(1);
  const valuesOf = (plot) => [...plot.split("</svg>")[0].matchAll(/<title>[^:]+: (.+?)</g)].map(([, value]) => value);
  expect(plots.map(valuesOf)).toEqual([
    ["100%", "100%", "100%", "50%"],
    ["100%", "50%", "100%"],
    ["2 s", "2 s", "2 s"],
  ]);
  // No line crosses the commit that has no coverage and no times.
  expect(plots.map((plot) => plot.split("</svg>")[0].match(/<line/g).length)).toEqual([3, 1, 1]);
  const rows = JSON.parse(/id="rows">(.*?)<\/script>/s.exec(page)[1]);
  expect(rows.map(({ recent, wasFlaky }) => [recent, wasFlaky])).toEqual([
    ["2103", true],
    ["1111", undefined],
  ]);
});
