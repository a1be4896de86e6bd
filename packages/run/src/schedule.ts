interface Job {
  id: string;
  needs: readonly string[];
}

/**
 * Does `work` for each job, at most `limit` at a time, always starting the first job whose needs are done. Resolves to
 * the results in the jobs' order. After an error nothing more starts, and it is thrown once what had started has ended.
 */
export async function schedule<J extends Job, Result>(
  jobs: readonly J[],
  limit: number,
  work: (job: J, needed: Result[]) => Promise<Result>,
): Promise<Result[]> {
  const results = new Map<string, Result>();
  const resultsOf = (ids: readonly string[]) => ids.flatMap((id) => results.get(id) ?? []);
  const waiting = new Set(jobs);
  const running = new Set<Promise<unknown>>();
  try {
    while (results.size < jobs.length) {
      for (const job of waiting) {
        if (running.size >= limit || !job.needs.every((id) => results.has(id))) continue;
        waiting.delete(job);
        const done: Promise<unknown> = work(job, resultsOf(job.needs)).then((result) => {
          results.set(job.id, result);
          running.delete(done);
        });
        running.add(done);
      }
      if (running.size === 0) throw new Error("checks were scheduled without being linted");
      await Promise.race(running);
    }
  } finally {
    await Promise.allSettled(running);
  }
  return resultsOf(jobs.map(({ id }) => id));
}
