import { api } from '../api.js';
import { find, make } from '../dom.js';
import { addModelOptions } from '../model-options.js';
import { ClipPicker } from './clip-picker.js';

const FIRST_CONDITIONS = [
  { name: 'Adaptive', policy: 'adaptive' },
  { name: 'Random', policy: 'random' },
];
const FIRST_QUESTION = { text: 'How much did you enjoy this?' };
const SEEDS = 1_000_000;

type Kind = 'condition' | 'question';

const field = (row: Element, name: string): HTMLInputElement => row.querySelector(`[name=${name}]`)!;
const value = (id: string): string => find<HTMLInputElement>(id).value;
const rowsOf = (kind: Kind): Element[] => [...find(`${kind}s`).children];

/** Writes a study file. */
export class StudyForm {
  private readonly form = find<HTMLFormElement>('form');
  private readonly picker = new ClipPicker();

  constructor(private readonly onCreated: (id: string) => Promise<void>) {
    for (const kind of ['condition', 'question'] as const)
      find(`add-${kind}`).onclick = () => this.addRow(kind).querySelector('input')!.focus();
    for (const id of ['is-stream', 'is-comparison']) find(id).onchange = () => this.showMode();
    find('conditions').oninput = () => this.showConditions();
    find('cancel').onclick = () => this.close();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      void this.submit();
    };
  }

  async open(): Promise<void> {
    this.form.reset();
    for (const id of ['conditions', 'questions', 'form-error']) find(id).replaceChildren();
    for (const condition of FIRST_CONDITIONS) this.addRow('condition', condition);
    this.addRow('question', FIRST_QUESTION);
    find<HTMLInputElement>('seed').valueAsNumber = Math.floor(SEEDS * Math.random());
    find<HTMLSelectElement>('model').length = 1;
    find('new').hidden = true;
    try {
      await Promise.all([this.picker.load(), addModelOptions(find('model'))]);
    } finally {
      this.showMode();
      this.form.hidden = false;
      find('name').focus();
    }
  }

  private close(): void {
    this.form.hidden = true;
    find('new').hidden = false;
    find('new').focus();
  }

  private get isStream(): boolean {
    return find<HTMLInputElement>('is-stream').checked;
  }

  private showMode(): void {
    for (const part of this.form.querySelectorAll('.of-stream'))
      Object.assign(part, { hidden: !this.isStream, disabled: !this.isStream });
    this.picker.setMode(!this.isStream);
  }

  private addRow(kind: Kind, values: Record<string, string> = {}): Element {
    const row = document.importNode(
      find<HTMLTemplateElement>(`${kind}-row`).content.firstElementChild!,
      true,
    );
    for (const [name, text] of Object.entries(values)) field(row, name).value = text;
    row.querySelector('button')!.onclick = () => {
      row.remove();
      this.showConditions();
      find(`add-${kind}`).focus();
    };
    find(`${kind}s`).append(row);
    this.showConditions();
    return row;
  }

  /** Each policy shows only the fields that it reads. */
  private showConditions(): void {
    const rows = rowsOf('condition');
    const leaders = rows
      .filter((row) => field(row, 'policy').value !== 'yoked')
      .map((row) => field(row, 'name').value.trim());
    for (const row of rows) {
      const [policy, follows] = [field(row, 'policy').value, field(row, 'follows')];
      const chosen = follows.value;
      follows.replaceChildren(
        ...leaders.map((name) => make('option', { value: name, selected: name === chosen }, name)),
      );
      for (const [input, applies] of [
        [follows, policy === 'yoked'],
        [field(row, 'smoothness'), policy === 'adaptive'],
      ] as const)
        input.disabled = input.parentElement!.hidden = !applies;
    }
  }

  private draft(): object {
    const given = (row: Element, name: string): string | null =>
      field(row, name).disabled ? null : field(row, name).value || null;
    const conditions = rowsOf('condition').map((row) => ({
      name: field(row, 'name').value,
      policy: field(row, 'policy').value,
      follows: given(row, 'follows'),
      smoothness: given(row, 'smoothness') === null ? null : field(row, 'smoothness').valueAsNumber,
    }));
    return {
      name: value('name'),
      mode: this.isStream ? 'stream' : 'comparison',
      clipIds: this.picker.clipIds(),
      model: value('model') || null,
      conditions: this.isStream ? conditions : [],
      // A comparison lasts as long as its videos, whatever this says.
      minutes: this.isStream ? Number(value('minutes')) : 1,
      seed: Number(value('seed')),
      groups: value('groups')
        .split(/[,;]/)
        .map((group) => group.trim())
        .filter(Boolean),
      questions: rowsOf('question').map((row) => ({
        text: field(row, 'text').value,
        low: field(row, 'low').value,
        high: field(row, 'high').value,
        points: field(row, 'points').valueAsNumber,
      })),
    };
  }

  private async submit(): Promise<void> {
    const create = find<HTMLButtonElement>('create');
    create.disabled = true;
    try {
      const { id } = await api<{ id: string }>('studies', this.draft());
      this.close();
      await this.onCreated(id);
    } catch (error) {
      find('form-error').textContent = `The study was not saved. ${(error as Error).message}`;
    }
    create.disabled = false;
  }
}
