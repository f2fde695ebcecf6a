import type { Home } from '../../files/home.js';
import { answer } from '../../station/simulate-child.js';
import { type Job, JOBS } from './jobs.js';

answer(async ({ home, name, values }: Job) => {
  const run = (await JOBS[name]()) as (home: Home, ...values: unknown[]) => unknown;
  return JSON.stringify((await run(home, ...values)) ?? null);
});
