// A gate's `unless`: a threshold on another metric that, if it is met, lets the gate pass.
import { orNothing } from "../base/gate-error";
import type { Gate } from "../base/generated/policy";
import type { GateEvaluator } from "./kind";

/** As a metric gate of its own. */
export const exceptionOf = ({ id, unless }: Gate): Gate | undefined => unless && { id, ...unless };

export const withException = (own: GateEvaluator, exception: GateEvaluator): GateEvaluator => ({
  ...own,
  evaluate() {
    const excepted = exception.evaluate();
    if (!excepted.holds) return own.evaluate();
    // What the gate itself would need may be missing, since it does not apply.
    const outcome = orNothing(own.evaluate);
    const holdsItself = outcome?.holds;
    if (holdsItself && !outcome.whyEmpty) return outcome;
    const note = holdsItself ? undefined : `It does not apply, as \`${exception.about.metric}\` meets its \`unless\`.`;
    const { scope, trust, whyEmpty } = excepted;
    return { scope, trust, whyEmpty, actual: outcome?.actual ?? null, holds: true, note };
  },
});
