// Vitest's global set-up. The tests make thousands of small repositories, and git is about twice as quick in memory.
import { accessSync, chmodSync, constants, mkdtempSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const IN_MEMORY = "/dev/shm";
const ROOM = 2 * 2 ** 30;

function may(path, mode) {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** Docker's is small and runs no program, and before Linux 5.18 its files have no time of birth. */
function isUsable(folder) {
  const program = join(folder, "program");
  writeFileSync(program, "", { mode: 0o755 });
  const { bavail, bsize } = statfsSync(folder);
  return may(program, constants.X_OK) && bavail * bsize >= ROOM && statSync(program).birthtimeMs > 0;
}

/** Puts the workers' temporary files in memory, unless TMPDIR says where they go. */
export function setup() {
  const { env } = process;
  if (env.TMPDIR || !may(IN_MEMORY, constants.W_OK)) return;
  const folder = mkdtempSync(join(IN_MEMORY, "tests-"));
  // As /tmp is: some tests act as another user.
  chmodSync(folder, 0o1777);
  if (isUsable(folder)) env.TMPDIR = folder;
  // Vitest calls no teardown after an interrupt.
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
}
