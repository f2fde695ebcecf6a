import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
// Tests run the built command. FOVEA_TEST_SOURCE=1 runs the source, which needs no build.
const command = process.env.FOVEA_TEST_SOURCE
  ? ['--import', source('node_modules/tsx/dist/loader.mjs'), source('src/cli/main.ts')]
  : [source('dist/cli/main.js')];

/** Starts `fovea`. `output` grows as it prints; `ended` gives the exit code and all that it printed. */
export function startFovea(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [...command, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended);
  return { child, output, ended, stop };
}

export const runFovea = (args, options = {}) => startFovea(args, options).ended;

/** Runs a command with `--json`, and fails with its message unless it succeeds. */
export async function foveaJson(args, options = {}) {
  const { code, stdout, stderr } = await runFovea([...args, '--json'], options);
  if (code !== 0) throw new Error(`fovea ${args.join(' ')} exited ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
