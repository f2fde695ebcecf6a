import { oneLine } from '../../../text/one-line.js';
import { UNKNOWN } from '../label.js';
import { type ActivityClass, sameName } from './classes.js';
import { type Completion, MOST_QUOTED_CHARACTERS } from './endpoint.js';

const MOST_REASON_CHARACTERS = 1000;

export interface Verdict {
  activity: string;
  reason: string;
  /** `invalid` is an answer outside the classes, and `failed` none at all. */
  outcome: 'answered' | 'refused' | 'invalid' | 'failed' | 'not-asked';
}

/** Takes the answer's two fields, also from inside a code fence or prose, or if the reason was cut short. */
export function readAnswer({ text, refusal }: Completion, classes: readonly ActivityClass[]): Verdict {
  if (refusal)
    return {
      activity: UNKNOWN,
      reason: `The model refused: ${oneLine(refusal, MOST_QUOTED_CHARACTERS)}`,
      outcome: 'refused',
    };
  // What a reasoning model tried out aloud is not its answer.
  const answer = text.split('</think>').at(-1)!;
  const said = field(answer, 'predicted_activity') ?? answer.trim().replace(/\.$/, '');
  const chosen =
    classes.find(({ name }) => name === said) ?? classes.find(({ name }) => sameName(name, said));
  if (!chosen) {
    const reason = said.trim()
      ? `The model's answer is not one of the classes: "${oneLine(said, 100)}"`
      : "The model's answer was empty.";
    return { activity: UNKNOWN, reason, outcome: 'invalid' };
  }
  const reason =
    oneLine(field(answer, 'reason') ?? '', MOST_REASON_CHARACTERS) || 'The model gave no reason.';
  return { activity: chosen.name, reason, outcome: 'answered' };
}

function field(text: string, name: string): string | undefined {
  const written = new RegExp(
    String.raw`"${name}"\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}){0,5000})`,
  ).exec(text)?.[1];
  return written && JSON.parse(`"${written.replace(/\p{Cc}/gu, ' ')}"`);
}
