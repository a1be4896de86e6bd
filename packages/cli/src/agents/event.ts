// What an agent writes to its stop hook's standard input.
import { decodeLossy, isRecord, tryJson, UsageError } from "@evidence/core/internal";

export interface StopEvent {
  conversation?: string;
  /** The agent's working directory. */
  cwd?: string;
  /** The folders that its editor has open. */
  roots: string[];
  /** The file that it keeps the conversation in. */
  transcript?: string;
  /** Its user has stopped it, or it has crashed, so it makes no claim to be done. */
  isCutShort?: boolean;
  /** A hook has refused a stop before this one. */
  followsRefusal?: boolean;
  /** Set if the input is no event. */
  mistake?: UsageError;
}

const textOf = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);

export function parseEvent(input: Uint8Array): StopEvent {
  const event = tryJson(decodeLossy(input));
  if (!isRecord(event)) {
    const hint = "The agent writes one when it stops. To try the hook by hand, pipe `{}` to it.";
    return { roots: [], mistake: new UsageError("the hook's standard input is not a JSON object", hint) };
  }
  return {
    conversation: textOf(event.conversation_id) ?? textOf(event.session_id),
    cwd: textOf(event.cwd),
    roots: [event.workspace_roots].flat().flatMap((root) => textOf(root) ?? []),
    transcript: textOf(event.transcript_path),
    isCutShort: event.status === "aborted" || event.status === "error",
    followsRefusal: event.stop_hook_active === true || Number(event.loop_count) > 0,
  };
}
