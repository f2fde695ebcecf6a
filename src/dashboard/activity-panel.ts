import { FIGURE_SIZE } from '../plots/figure.js';
import { drawGazePicture, type GazePicture, PICTURE_TITLES } from '../plots/gaze-pictures.js';
import type { ActivityNow } from '../server/messages.js';
import { percent } from '../text/numbers.js';
import { api } from './api.js';
import { make } from './dom.js';

/** What the viewer seems to be doing, with a picture of the gaze that says so. It asks nothing until it is turned on. */
export class ActivityPanel {
  private readonly toggle = make('input', { type: 'checkbox' });
  private readonly model = make('select', {}, make('option', { value: '' }, 'shipped'));
  private readonly picture = make(
    'select',
    {},
    ...Object.entries(PICTURE_TITLES).map(([value, title]) => make('option', { value }, title)),
  );
  private readonly label = make('strong', { id: 'activity-label' });
  private readonly reason = make('p', { id: 'activity-reason' });
  private readonly limits = make('p', { className: 'quiet' });
  private readonly canvas = make('canvas', { ...FIGURE_SIZE, hidden: true, role: 'img' });
  private readonly body = make('div', { className: 'activity-body', hidden: true });
  private route: string | null = null;
  private shown: ActivityNow | null = null;
  private isAsking = false;
  private isStale = false;
  /** Rises when an answer that is on its way would be about something else. */
  private epoch = 0;

  constructor(section: HTMLElement) {
    const title = make('h2', {}, 'Activity');
    const menus = make(
      'p',
      { className: 'activity-bar' },
      make('label', {}, 'Classifier ', this.model),
      make('label', {}, 'Picture ', this.picture),
    );
    this.body.append(make('div', {}, this.reason, this.limits, menus), this.canvas);
    section.ariaLabel = 'Activity';
    section.append(
      make(
        'div',
        { className: 'activity-bar' },
        title,
        this.label,
        make('label', {}, this.toggle, ' Show activity'),
      ),
      this.body,
    );
    this.picture.value = 'scanpath-fixations' satisfies GazePicture;
    this.picture.onchange = () => this.show(this.shown);
    this.model.onchange = () => this.restart();
    this.toggle.onchange = () => {
      this.body.hidden = !this.toggle.checked;
      if (this.toggle.checked) this.listModels().catch((error: Error) => this.show(null, error.message));
      this.restart();
    };
  }

  /** Shows what this route under /api/ answers. With `again`, even if it is the last one. */
  follow(route: string, again = false): void {
    if (route === this.route && !again) return;
    this.route = route;
    void this.ask();
  }

  /** Drops what is shown and what is on its way. */
  restart(): void {
    this.epoch++;
    this.show(null);
    void this.ask();
  }

  /** One request at a time, and then one more for the latest route. */
  private async ask(): Promise<void> {
    this.isStale = true;
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.isStale && this.toggle.checked && this.route) {
      this.isStale = false;
      const { epoch } = this;
      const answer = await api<ActivityNow | null>(
        `${this.route}?model=${encodeURIComponent(this.model.value)}`,
      ).catch((error: Error) => error);
      if (epoch !== this.epoch) continue;
      if (answer instanceof Error) this.show(null, answer.message);
      else this.show(answer, 'There is no gaze yet.');
    }
    this.isAsking = false;
  }

  private show(now: ActivityNow | null, otherwise = ''): void {
    this.shown = now;
    const probability = now?.probabilities?.[now.activity];
    this.label.textContent = now && now.activity + (probability ? `, ${percent(probability)}` : '');
    this.reason.textContent = now?.reason ?? otherwise;
    this.limits.textContent =
      now &&
      `From the last 10 s. This model knows only ${now.classes.join(', ')}. It does not steer the queue.`;
    this.canvas.hidden = !now;
    if (!now) return;
    const picture = this.picture.value as GazePicture;
    this.canvas.ariaLabel = PICTURE_TITLES[picture];
    drawGazePicture<HTMLCanvasElement>(
      this.canvas.getContext('2d')!,
      (width, height) => make('canvas', { width, height }),
      picture,
      now.path,
    );
  }

  private async listModels(): Promise<void> {
    const listed = Array.from(this.model.options, ({ value }) => value);
    const names = (await api<string[]>('activity-models')).filter((name) => !listed.includes(name));
    this.model.append(...names.map((value) => make('option', { value }, value)));
  }
}
