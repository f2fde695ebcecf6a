import type { Home } from '../../files/home.js';
import { answer } from '../../files/child.js';
import { type Job, JOBS, type Outcome } from './jobs.js';

// A failed job is an answer, so that the parent can tell it from the death of this process.
answer(async ({ home, name, values }: Job): Promise<Outcome> => {
  try {
    const run = (await JOBS[name]()) as (home: Home, ...values: unknown[]) => unknown;
    return { json: JSON.stringify((await run(home, ...values)) ?? null) };
  } catch (error) {
    return { failure: (error as Error).message };
  }
});
