interface Closable {
  close(): Promise<void>;
}

const listeners = new Set<() => void>();

/** Calls back whenever some server's status changes. Returns the way to stop. */
export function onServerChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function announceServerChange(): void {
  for (const listener of listeners) listener();
}

/** The servers of this process. Owners who would start the same one share it, and it ends when the last lets go. */
export class Pool<Launch, Server extends Closable> {
  private readonly shared = new Map<string, { server: Server; owners: Set<object> }>();

  constructor(private readonly create: (launch: Launch) => Server) {}

  hold(owner: object, launch: Launch): Server {
    const held = this.shared.getOrInsertComputed(JSON.stringify(launch), () => ({
      server: this.create(launch),
      owners: new Set(),
    }));
    held.owners.add(owner);
    return held.server;
  }

  async keepOnly(owner: object, launches: Launch[]): Promise<void> {
    const kept = new Set(launches.map((launch) => JSON.stringify(launch)));
    const closing: Promise<void>[] = [];
    for (const [key, { server, owners }] of this.shared) {
      if (kept.has(key) || !owners.delete(owner) || owners.size > 0) continue;
      this.shared.delete(key);
      closing.push(server.close());
    }
    await Promise.all(closing);
  }
}
