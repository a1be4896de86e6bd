import { plural } from "@evidence/core/internal";
import { keepComment } from "@evidence/host";
import { thisMachine } from "../pipeline/machine";
import { readCommentFile } from "../pipeline/outputs/comment-file";
import { defineCommand } from "./command";
import { print } from "./console";

export default defineCommand<"comment">({
  args: "<...files>",
  summary: "Post what --comment-file wrote, from a job that runs no tests",
  examples: ["evidence comment comment.json"],

  async run({ args }) {
    const comments = args.map(readCommentFile);
    const { ownEnv } = thisMachine();
    for (const comment of comments) await keepComment(comment, ownEnv);
    print(`${plural(comments.length, "comment is", "comments are")} up to date.`);
    return 0;
  },
});
