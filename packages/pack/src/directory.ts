import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { blocksOf } from "./blocks";
import type { Entry } from "./entry";
import { naming } from "./fs-errors";
import { Names } from "./names";

/** Writes entries into a live pack, and never over a file. */
export class DirectoryWriter {
  private readonly names: Names;

  /** @param pack is for messages. */
  constructor(
    private readonly root: string,
    private readonly pack = root,
  ) {
    this.names = new Names(pack);
  }

  async add({ path, content }: Entry, onBytes?: (count: number) => void): Promise<void> {
    this.names.claim(path, content === undefined ? "directory" : "file");
    const target = join(this.root, path);
    await naming(`cannot write ${join(this.pack, path)}`, async () => {
      mkdirSync(content === undefined ? target : dirname(target), { recursive: true });
      if (content === undefined) return;
      const fd = openSync(target, "wx");
      try {
        for await (const block of blocksOf(content)) {
          writeFileSync(fd, block);
          onBytes?.(block.length);
        }
      } finally {
        closeSync(fd);
      }
    });
  }
}
