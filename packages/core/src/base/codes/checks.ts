import type { CodeTable } from "./entry";

export const CHECKS_CODES = {
  "checks.parse": {
    meaning: "The checks file is not YAML, or is past a limit.",
    remedy: "Correct the YAML at the place shown.",
  },
  "checks.schema": {
    meaning: "The checks file has the wrong shape, or a command, time-out or glob in it cannot be used.",
    remedy: "A check looks like `{id: unit, run: npm test}`.",
  },
  "checks.unknown_key": { meaning: "A key is not part of the format.", remedy: "Correct its spelling, or remove it." },
  "checks.duplicate_id": {
    meaning: "Two checks have one id, letter case aside.",
    remedy: "Give each check an id of its own.",
  },
  "checks.unknown_need": { meaning: "`needs` names no check.", remedy: "Name the id of another check in this file." },
  "checks.unknown_component": {
    meaning: "`component` names no component of the policy.",
    remedy: "Add it under `components` in the policy, or remove `component`.",
  },
  "checks.cycle": {
    meaning: "Checks need each other, so none of them can start.",
    remedy: "Remove one of the `needs`.",
  },
  "checks.not_as_typed": {
    meaning: "YAML has joined the lines of a command or a pattern, or has read an escape in it.",
    remedy: "Write a script after `run: |`, and put a text with `\\` in single quotes.",
  },
  "checks.pattern": {
    meaning: "A claim's pattern is not an RE2 regular expression.",
    remedy: "Put `\\` before a literal `(`, `[` or `*`. RE2 has no look-around and no back-references.",
  },
} satisfies CodeTable;
