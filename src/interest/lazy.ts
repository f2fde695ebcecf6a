/** A map that makes each value when it is first asked for. */
export class Lazy<Value, Key = string> {
  private readonly values = new Map<Key, Value>();

  constructor(private readonly make: (key: Key) => Value) {}

  get(key: Key): Value {
    let value = this.values.get(key);
    if (value === undefined) this.values.set(key, (value = this.make(key)));
    return value;
  }

  has(key: Key): boolean {
    return this.values.has(key);
  }

  clear(): void {
    this.values.clear();
  }
}
