import { defineConfig } from 'vitest/config';

const shared = {
  // Child processes inherit this, so that they run from source too.
  execArgv: ['--import', 'tsx'],
  setupFiles: ['test/support/seed.ts'],
  testTimeout: 180_000,
  hookTimeout: 180_000,
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['**/*.browser.test.ts', '**/*.data.test.ts'],
        },
      },
      // Playback is judged in real time, so these run after the rest.
      {
        test: {
          ...shared,
          name: 'browser',
          include: ['test/**/*.browser.test.ts'],
          sequence: { groupOrder: 1 },
        },
      },
      { test: { ...shared, name: 'data', include: ['test/**/*.data.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
