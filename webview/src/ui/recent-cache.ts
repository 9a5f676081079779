/** Keeps what was used last, so that rows which scroll back into view need not load again. */
export class RecentCache<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    const value = this.values.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: string, value: Value): void {
    this.values.delete(key);
    this.values.set(key, value);
    const [oldest = key] = this.values.keys();
    if (this.values.size > this.capacity) this.values.delete(oldest);
  }
}
