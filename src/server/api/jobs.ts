import type { Home } from '../../files/home.js';

/** What a `Worker` can do. Each is loaded when it is first needed, so that a child starts quickly. */
export const JOBS = {
  thumbnail: async () => (await import('./jobs/thumbnail.js')).thumbnail,
};

export type JobName = keyof typeof JOBS;
type JobOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobArguments<Name extends JobName> =
  JobOf<Name> extends (home: Home, ...values: infer Values) => unknown ? Values : never;
export type JobResult<Name extends JobName> = Awaited<ReturnType<JobOf<Name>>>;

export interface Job {
  home: Home;
  name: JobName;
  values: unknown[];
}
