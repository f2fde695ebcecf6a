import { type Command, InvalidArgumentError } from 'commander';
import type { Point } from '../gaze/sample.js';
import { addCommonOptions, type CommonOptions, parsePort, printResult, tell } from './command.js';

interface Options extends CommonOptions {
  port: number;
  surfaceGaze?: Point | true;
}

export function register(command: Command): void {
  addCommonOptions(command, 'fovea mock-pupil recordings/2024_01_25/000 --surface-gaze')
    .argument(
      '[recording]',
      'a recording folder, export, gaze table or session id to loop (default: generated eyes)',
    )
    .option('--port <n>', "Pupil Remote's port on 127.0.0.1; 0 for any free one", parsePort, 50020)
    .option(
      '--surface-gaze [x,y]',
      'add generated gaze on a surface named "screen": wandering, or resting at x,y (0..1 from the top left)',
      parsePoint,
    )
    .action(run);
}

async function run(reference: string | undefined, options: Options): Promise<void> {
  const [{ startMockPupil }, { wanderingGaze }] = await Promise.all([
    import('../pupil/mock.js'),
    import('../pupil/mock-feeds.js'),
  ]);
  const { openGazeArgument } = await import('./gaze-argument.js');
  const recording = reference === undefined ? undefined : await openGazeArgument(reference, options);
  const { surfaceGaze: point } = options;
  const told = new Set<string>();
  const onWarning = (warning: string): void => void (told.has(warning) || (told.add(warning), tell(warning)));
  recording?.warnings.forEach(onWarning);
  const mock = await startMockPupil({
    recording,
    port: options.port,
    surfaceGaze: point === true ? wanderingGaze() : point && (() => point),
    onWarning,
  });
  const what = `${reference ?? 'generated eyes'}${point ? ', with generated surface gaze,' : ''}`;
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void mock.close());
  printResult(
    options,
    { host: '127.0.0.1', port: mock.port, recording: reference ?? null, surfaceGaze: !!point },
    `Serving ${what} as Pupil Capture on 127.0.0.1:${mock.port}. Ctrl-C stops it.`,
  );
  await mock.ended;
}

function parsePoint(text: string): Point {
  const [x = NaN, y = NaN, ...more] = text
    .split(',')
    .map((part) => (part.trim() === '' ? NaN : Number(part)));
  if (Number.isFinite(x + y) && more.length === 0) return { x, y };
  throw new InvalidArgumentError(
    'It must be two numbers, such as 0.3,0.6. Name the recording before this option.',
  );
}
