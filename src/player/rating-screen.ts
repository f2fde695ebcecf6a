import type { PlayerReport, SessionState } from '../server/messages.js';
import { bindKeys, byId, say } from './elements.js';

const MOST_POINTS = 9;

/** Asks a study's questions, one at a time, by number key or click. */
export class RatingScreen {
  private key = '';

  constructor(private readonly report: (report: PlayerReport) => void) {
    const values = Array.from({ length: MOST_POINTS }, (_, index) => index + 1);
    const buttons = values.map((value) =>
      Object.assign(document.createElement('button'), {
        id: `rate-${value}`,
        textContent: String(value),
        onclick: () => this.answer(value),
      }),
    );
    byId('rating-scale').append(...buttons);
    byId('rate-none').onclick = () => this.answer(null);
    bindKeys({ ...Object.fromEntries(values.map((value) => [value, `rate-${value}`])), n: 'rate-none' });
  }

  render(question: SessionState['question']): void {
    byId('rating').hidden = !question;
    const isNew = question?.key !== this.key;
    this.key = question?.key ?? '';
    if (!question || !isNew) return;
    say('rating-count', question.count > 1 ? `Question ${question.number} of ${question.count}` : null);
    say('rating-text', question.text);
    say('rating-low', `1: ${question.low}`);
    say('rating-high', `${question.points}: ${question.high}`);
    for (let value = 1; value <= MOST_POINTS; value++) byId(`rate-${value}`).hidden = value > question.points;
    // Focus on a number would suggest it.
    byId('rating-text').focus();
  }

  private answer(value: number | null): void {
    this.report({ type: 'answer', key: this.key, value });
  }
}
