import { getSystemErrorMap } from "node:util";
import { ContainerError } from "../container/error";
import { messageOf } from "../errors";

/** Runs a file operation. Its failure is a fault of the container, never a sign that the file is absent. */
export function attempt<T>(pack: string, entry: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const errno = error instanceof Error && "errno" in error ? Number(error.errno) : 0;
    const [code, meaning] = getSystemErrorMap().get(errno) ?? [];
    const cause = `it cannot be read: ${code ? `${meaning}, ${code}` : messageOf(error)}`;
    throw new ContainerError("container.unreadable", pack, entry, cause, "Check its permissions, and try again.");
  }
}
