import type { Client } from "./server";

/** The running server, for the views that outlive a restart of it. */
export class Connection {
  client: Client | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Runs work after all earlier work, so that a result never overtakes the tree that it belongs in. */
  inOrder(work: () => unknown): Promise<unknown> {
    this.last = this.last.then(work).catch(this.onError);
    return this.last;
  }
}
