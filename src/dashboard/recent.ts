import { attempt } from './api.js';

/** Answers from the server that a page draws from at once, if they have come. It keeps the latest few. */
export class Recent<Value> {
  private readonly values = new Map<string, Value | null>();
  private loading = 0;

  constructor(
    private readonly most: number,
    private readonly load: (key: string) => Promise<Value>,
    private readonly onLoaded: () => void,
  ) {}

  get isLoading(): boolean {
    return this.loading > 0;
  }

  /** Null until it has come. */
  get(key: string): Value | null {
    const value = this.values.get(key);
    this.values.delete(key);
    this.values.set(key, value ?? null);
    if (value === undefined) attempt(this.fetch(key));
    if (this.values.size > this.most) this.values.delete(this.values.keys().next().value!);
    return value ?? null;
  }

  /** Without asking for it. */
  peek(key: string): Value | null {
    return this.values.has(key) ? this.get(key) : null;
  }

  private async fetch(key: string): Promise<void> {
    this.loading++;
    this.values.set(key, await this.load(key).finally(() => this.loading--));
    this.onLoaded();
  }
}
