import { KEPT_OF_EACH_KIND_CHARACTERS, KEPT_WHEN_FULL_CHARACTERS, MAX_ATTACHMENT_BYTES_OF_A_RUN } from "../limits";

type Kind = "stacks" | "output of passes" | "output of failures";

export type RoomUsed = Partial<Record<Kind | "attachments", number>>;

/** How much one run may still keep. Each kind has its own room, so that passing tests' output crowds out no stack. */
export class Room {
  private used: RoomUsed | undefined;

  /** How many characters of `text` to keep: `most`, until the room is used up. */
  take(kind: Kind, text: string, most: number): number {
    if (this.usedOf(kind) >= KEPT_OF_EACH_KIND_CHARACTERS) return KEPT_WHEN_FULL_CHARACTERS;
    this.use(kind, Math.min(text.length, most));
    return most;
  }

  /** Takes the room for an attachment, if there is that much. */
  takeBytes(size: number): boolean {
    return this.takeAll({ attachments: size });
  }

  /** Takes what a file used in a room of its own, unless this one would have filled up. */
  takeAll(wanted: RoomUsed): boolean {
    const parts = Object.entries(wanted) as [keyof RoomUsed, number][];
    const mostOf = (kind: string) =>
      kind === "attachments" ? MAX_ATTACHMENT_BYTES_OF_A_RUN : KEPT_OF_EACH_KIND_CHARACTERS - 1;
    if (parts.some(([kind, size]) => this.usedOf(kind) + size > mostOf(kind))) return false;
    for (const [kind, size] of parts) this.use(kind, size);
    return true;
  }

  usedSoFar(): RoomUsed | undefined {
    return this.used;
  }

  private usedOf(kind: keyof RoomUsed): number {
    return this.used?.[kind] ?? 0;
  }

  private use(kind: keyof RoomUsed, size: number): void {
    this.used ??= {};
    this.used[kind] = this.usedOf(kind) + size;
  }
}
