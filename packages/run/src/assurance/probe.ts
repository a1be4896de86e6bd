import { canonicalHash, groupedBy, maskStrings, plural, quotedList } from "@evidence/core/internal";
import { matchFiles, parseTimeout } from "@evidence/host";
import type { CheckKind, Outcome } from "../check";
import { DEFAULT_CALL_TIMEOUT, DEFAULT_PROBED_FUNCTIONS, MAX_LISTED_MATCHES } from "../limits";
import { lintGlobs, lintTimeout } from "../lint";
import type { Probed, ProbedFunction } from "./probe/probe-change";

const isCode = (path: string) => /\.[cm]?[jt]sx?$/.test(path) && !/\.d\.[cm]?ts$/.test(path);

/** Passes if no exported function that the change touches crashes, hangs or breaks its type on a boundary value. */
export const probe: CheckKind = {
  name: "probe",
  keys: { "probe.files": lintGlobs, "probe.call_timeout": lintTimeout },
  load: ({ probe: written }) => ({
    async run({ id, timeout }, context) {
      const globs = [written?.files ?? []].flat();
      const change = await context.change();
      const wanted = new Set(
        matchFiles(globs, context)
          .map(({ path }) => path.normalize())
          .filter(isCode),
      );
      if (wanted.size === 0)
        return { outcome: "inconclusive", reason: `no JavaScript or TypeScript file matches ${quotedList(globs)}` };

      const { probeChange } = await import("./probe/probe-change");
      const files = change.files.filter(({ path }) => wanted.has(path));
      const callTimeout = parseTimeout(String(written?.call_timeout)) ?? DEFAULT_CALL_TIMEOUT;
      const most = written?.max_functions ?? DEFAULT_PROBED_FUNCTIONS;
      const probed = await probeChange(files, most, { ...context, timeout, callTimeout });
      const functions = maskStrings(probed.functions, context.mask);
      for (const target of functions) if (target.not_checked) context.say(`${id}: not checked: ${whyNot(target)}`);
      return { ...outcomeOf(probed), base: change.base ?? undefined, scope: scopeOf(functions), functions };
    },
  }),
};

const whyNot = ({ name, file, line, not_checked }: ProbedFunction) => `${name} (${file}:${line}): ${not_checked}`;

function outcomeOf({ functions, faults }: Probed): Outcome {
  const offenders = functions.flatMap(({ file, line, calls }) => {
    const findings = calls.filter(({ result }) => result === "finding");
    // Many calls meet one fault, and the first shows it.
    const faultOf = ({ detail = "" }) => detail.replace(/^returns .*/, "");
    return [...groupedBy(findings, faultOf)].map(([{ call, detail }]) => ({
      file,
      line,
      message: `${call} ${detail}`,
    }));
  });
  if (offenders.length > 0)
    return { outcome: "fail", reason: `it found ${plural(offenders.length, "fault")}`, offenders };
  for (const [file, fault] of faults) return { outcome: "inconclusive", reason: `${file}: ${fault}` };
  const [first] = functions;
  if (!first) return { outcome: "pass", reason: "the change touches no exported function" };
  const left = functions.filter(({ not_checked }) => not_checked).length;
  if (left === 0) return { outcome: "pass" };
  if (left < functions.length)
    return { outcome: "pass", reason: `${left} of ${plural(functions.length, "function")} not checked` };
  return { outcome: "inconclusive", reason: `no function that the change touches could be checked: ${whyNot(first)}` };
}

function scopeOf(functions: ProbedFunction[]): Outcome["scope"] {
  const unchecked = functions
    .filter(({ not_checked }) => not_checked)
    .map((one) => ({ count: 1, reason: whyNot(one) }));
  const rest = unchecked.length - MAX_LISTED_MATCHES;
  return {
    of: "checks",
    examined: functions.length,
    kept: functions.length - unchecked.length,
    unchecked: rest > 0 ? [...unchecked.slice(0, -rest), { count: rest, reason: "the record lists them" }] : unchecked,
    digest: canonicalHash(functions),
  };
}
