import { type Command, Option } from 'commander';
import type { Usage } from '../analysis/activity/llm/ask.js';
import type { ActivityClass } from '../analysis/activity/llm/classes.js';
import type { Endpoint } from '../analysis/activity/llm/endpoint.js';
import { dispersionOption } from './activity-options.js';
import { numberFrom, UsageError, wholeNumberFrom } from './command.js';

const GROUP = 'Asking a multimodal model:';
const OPENAI_ORIGIN = 'https://api.openai.com';

export interface LlmFlags {
  llm?: string;
  llmModel?: string;
  llmKeyEnv?: string;
  classes?: string;
  class?: ActivityClass[];
  context?: string;
  maxDispersionDeg: number;
  timeout: number;
  retries: number;
  jobs: number;
  maxTokens?: number;
  temperature?: number;
  cache: boolean;
}

/** `own` are the command's further options for a model. Without `--llm`, all are refused. */
export function addLlmOptions(command: Command, ...own: Option[]): Command {
  const options = [
    new Option('--llm-model <name>', "the endpoint's model (default: the only one that it lists)"),
    new Option(
      '--llm-key-env <name>',
      'the environment variable with its key (default: OPENAI_API_KEY for api.openai.com, else none)',
    ),
    ...own,
    new Option('--classes <file.csv>', 'a table with the columns activity and description'),
    new Option('--class <name=description>', 'one class; repeat for more').argParser(
      (text, earlier: ActivityClass[] = []) => {
        const [name, ...description] = text.split('=');
        return [...earlier, { name: name!.trim(), description: description.join('=').trim() }];
      },
    ),
    new Option('--context <text>', 'tell the model more, such as the tracker and the screen'),
    dispersionOption(),
    new Option('--timeout <seconds>', 'for each try').argParser(numberFrom(0.1, 300)).default(120),
    new Option('--retries <n>', 'after a time-out, rate limit or server error')
      .argParser(wholeNumberFrom(0, 20))
      .default(4),
    new Option('--jobs <n>', 'requests at a time').argParser(wholeNumberFrom(1, 32)).default(1),
    new Option('--max-tokens <n>', "for each answer (default: the endpoint's)").argParser(
      wholeNumberFrom(1, 1e6),
    ),
    new Option('--temperature <n>', "how much the answers vary (default: the endpoint's)").argParser(
      numberFrom(0, 2),
    ),
    new Option('--no-cache', 'neither use nor keep earlier answers'),
  ];
  const llm = new Option(
    '--llm <url>',
    'send gaze to this OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1',
  );
  for (const option of [llm, ...options]) command.addOption(option.helpGroup(GROUP));
  return command.hook('preAction', () => {
    const stray = options.find((option) => command.getOptionValueSource(option.attributeName()) === 'cli');
    if (stray && command.opts().llm === undefined)
      throw new UsageError(`${stray.long} needs --llm, which names the endpoint.`);
  });
}

/** OpenAI's key goes to OpenAI alone, unless it is named. */
export function keyFor(
  url: string,
  keyName: string | undefined,
  environment: NodeJS.ProcessEnv,
): string | undefined {
  const isOpenAi = URL.canParse(url) && new URL(url).origin === OPENAI_ORIGIN;
  const name = keyName ?? (isOpenAi ? 'OPENAI_API_KEY' : null);
  if (name === null) return undefined;
  const key = environment[name]?.trim();
  if (key) return key;
  // What was typed is not repeated, since it may be the key itself.
  throw new UsageError(
    keyName === undefined
      ? 'Set OPENAI_API_KEY, or name another variable with --llm-key-env.'
      : "--llm-key-env names no environment variable that is set. It takes the variable's name, not the key.",
  );
}

export async function openEndpoint(url: string, flags: LlmFlags): Promise<Endpoint> {
  const { Endpoint } = await import('../analysis/activity/llm/endpoint.js');
  const { llmModel: model, timeout: timeoutS, retries, maxTokens, temperature } = flags;
  const key = keyFor(url, flags.llmKeyEnv, process.env);
  try {
    return new Endpoint({ url, key, model, timeoutS, retries, maxTokens, temperature });
  } catch (cause) {
    throw new UsageError((cause as Error).message);
  }
}

export async function givenClasses(flags: LlmFlags): Promise<ActivityClass[]> {
  const { readClasses } = await import('../analysis/activity/llm/classes.js');
  return [...(flags.classes ? await readClasses(flags.classes) : []), ...(flags.class ?? [])];
}

export function describeUsage({ answers, cachedAnswers, inputTokens, outputTokens }: Usage): string {
  const tokens =
    inputTokens === null
      ? 'the endpoint did not count tokens'
      : `${inputTokens} tokens in and ${outputTokens} out`;
  return `Answers: ${answers}, of which ${cachedAnswers} from the cache; ${tokens}.`;
}

/** The result is still printed, but a script must know that it has holes. */
export function failIfUnanswered(count: number): void {
  if (count > 0)
    throw new Error(`The endpoint did not answer for ${count} of the windows. Run again to ask about those.`);
}
