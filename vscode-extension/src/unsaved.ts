import * as vscode from "vscode";

import type { Connection } from "./connection";
import { unsavedChanged } from "./protocol";
import { isServed } from "./server";

/** Tells the server which documents have unsaved edits. A tab without any may show a file that has been deleted. */
export class UnsavedDocuments implements vscode.Disposable {
  private lastSent: string | undefined;
  private readonly registrations: vscode.Disposable;

  constructor(private readonly connection: Connection) {
    const { onDidOpenTextDocument, onDidChangeTextDocument, onDidSaveTextDocument, onDidCloseTextDocument } = vscode.workspace;
    const events: vscode.Event<unknown>[] = [onDidOpenTextDocument, onDidChangeTextDocument, onDidSaveTextDocument, onDidCloseTextDocument];
    this.registrations = vscode.Disposable.from(...events.map((event) => event(() => this.send())));
  }

  /** For a new server, which knows nothing yet. */
  resend(): Promise<void> {
    this.lastSent = undefined;
    return this.send();
  }

  private async send(): Promise<void> {
    const uris = vscode.workspace.textDocuments.filter((document) => document.isDirty && isServed(document)).map(({ uri }) => uri.toString());
    if (uris.join() !== this.lastSent) {
      this.lastSent = uris.join();
      await this.connection.client?.sendNotification(unsavedChanged, { uris });
    }
  }

  dispose(): void {
    this.registrations.dispose();
  }
}
