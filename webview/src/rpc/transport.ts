/** An open line to an agent that carries one JSON-RPC message per text. */
export interface Link {
  send(text: string): void;
  close(): void;
  closed: Promise<void>;
}

/** Opens a link. Rejects with `UnverifiedAgent`, or with anything else while the agent is merely unreachable. */
export type Transport = (receive: (text: string) => void) => Promise<Link>;

/** Whatever answers at the address could not show that it is the user's agent. */
export class UnverifiedAgent extends Error {}
