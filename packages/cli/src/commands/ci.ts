import { own, quotedList, UsageError } from "@evidence/core/internal";
import { thisJob } from "@evidence/host";
import { judge } from "./ci/judge";
import { prepare } from "./ci/prepare";
import { publish } from "./ci/publish";
import { defineCommand } from "./command";

const STEPS = { prepare, judge, publish };

export default defineCommand<"ci">({
  args: "<prepare|judge|publish>",
  summary: "A step of the Action or the GitLab template, which call it for you",
  examples: ["evidence ci judge"],

  async run({ args: [name = ""] }) {
    const step = own(STEPS, name);
    if (!step) throw new UsageError(`unknown step \`${name}\``, `The steps are ${quotedList(Object.keys(STEPS))}.`);
    return step(thisJob(process.env));
  },
});
