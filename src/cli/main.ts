#!/usr/bin/env node
import { CommanderError } from 'commander';
import { tell, UsageError } from './command.js';
import { platformProblem } from './platform.js';
import { loadProgram } from './program.js';

async function main(): Promise<void> {
  const problem = platformProblem({
    nodeVersion: process.versions.node,
    os: process.platform,
    arch: process.arch,
  });
  if (problem) throw new Error(problem);

  await (await loadProgram(process.argv.slice(2))).parseAsync();
}

// A reader such as `head` may leave early, which is no failure, and no reason to drop the work.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await main();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    tell(`fovea: ${process.env.FOVEA_DEBUG ? (error as Error).stack : (error as Error).message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
