interface Job {
  id: string;
  needs: readonly string[];
}

/**
 * Does `work` for each job, always starting the first whose needs are done and that `fits` beside those that are running.
 * Resolves to the results in the jobs' order. After an error nothing more starts, and it is thrown once all have ended.
 */
export async function schedule<J extends Job, Result>(
  jobs: readonly J[],
  fits: (job: J, running: J[]) => boolean,
  work: (job: J, needed: Result[]) => Promise<Result>,
): Promise<Result[]> {
  const results = new Map<string, Result>();
  const resultsOf = (ids: readonly string[]) => ids.flatMap((id) => results.get(id) ?? []);
  const waiting = new Set(jobs);
  const running = new Map<J, Promise<void>>();
  try {
    while (results.size < jobs.length) {
      for (const job of waiting) {
        if (!job.needs.every((id) => results.has(id)) || !fits(job, [...running.keys()])) continue;
        waiting.delete(job);
        const done = work(job, resultsOf(job.needs)).then((result) => {
          results.set(job.id, result);
          running.delete(job);
        });
        running.set(job, done);
      }
      if (running.size === 0) throw new Error("checks were scheduled without being linted");
      await Promise.race(running.values());
    }
  } finally {
    await Promise.allSettled(running.values());
  }
  return resultsOf(jobs.map(({ id }) => id));
}
