// The table that the benchmark prints: each row is a ratio of best times, on the oldest and a recent Node.
import { execFileSync } from "node:child_process";
import { type Contender, type Figures, race } from "./race";

export interface Row<Laps> {
  work: string;
  against: string;
  target: number;
  unit?: "s" | "MB";
  /** Our figure and the other, from those of the contenders. */
  figures(laps: Laps): [ours: number, theirs: number];
}

type FiguresOf<All> = { [Index in keyof All]: Figures };

export class Table {
  constructor(private readonly nodes: readonly string[]) {
    const versions = nodes.map((node) => `Node ${execFileSync(node, ["-p", "process.versions.node"])}`.trim());
    const columns = ["Work", "Against", ...versions, "At most"];
    console.log(`| ${columns.join(" | ")} |\n|${" --- |".repeat(columns.length)}`);
  }

  /** Races the contenders on each Node, and prints the rows. */
  race<const All extends readonly Contender[]>(
    contenders: All,
    rounds: number,
    cwd: string,
    rows: Row<FiguresOf<All>>[],
  ): void {
    const byNode = this.nodes.map((node) => race(node, contenders, rounds, cwd));
    for (const { work, against, target, unit = "s", figures } of rows) {
      const pairs = byNode.map(figures);
      const shown = (figure: number) => figure.toFixed(unit === "s" ? 2 : 0);
      const cells = pairs.map(([us, them]) => `${shown(us)} / ${shown(them)} ${unit} = **${(us / them).toFixed(2)}**`);
      const holds = pairs.every(([us, them]) => us / them <= target);
      if (!holds) process.exitCode = 1;
      console.log(`| ${[work, against, ...cells, holds ? target : `${target} (missed)`].join(" | ")} |`);
    }
  }

  /** One row, of the first contender's time against the second's. */
  pair(work: string, against: string, target: number, pair: [Contender, Contender], cwd: string, rounds = 3): void {
    this.race(pair, rounds, cwd, [{ work, against, target, figures: ([us, them]) => [us.seconds, them.seconds] }]);
  }
}
