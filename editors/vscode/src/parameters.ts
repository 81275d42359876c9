import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Server } from './server';

const keyPrefix = 'parameters:';

interface Choice extends vscode.QuickPickItem {
  file: vscode.Uri | null | 'browse';
}

/** Keeps each template's parameters file across sessions, and shows it in the status bar. */
export class Parameters implements vscode.Disposable {
  private readonly status = vscode.window.createStatusBarItem('bicepx.parameters', vscode.StatusBarAlignment.Right);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    this.status.name = 'Bicep parameters file';
    this.status.tooltip = 'Choose the parameters file that the hints are for';
    this.status.command = 'bicepx.chooseParametersFile';
    this.subscriptions = vscode.Disposable.from(
      this.status,
      server.onDidStart(() => this.resend()),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.show();
      }),
    );
    this.show();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  async choose(template: vscode.Uri): Promise<void> {
    const title = `Parameters for ${path.basename(template.fsPath)}`;
    const choice = await vscode.window.showQuickPick(choicesFor(template), { title, matchOnDescription: true });
    let file = choice?.file;
    if (file === 'browse') {
      const defaultUri = vscode.Uri.joinPath(template, '..');
      file = (await vscode.window.showOpenDialog({ title, defaultUri, filters: { Parameters: ['bicepparam', 'json', 'jsonc'] } }))?.[0];
    }
    if (file === undefined) return;
    await this.server.chooseParameters(template, file);
    await this.remember(template, file);
  }

  private async remember(template: vscode.Uri, file: vscode.Uri | null): Promise<void> {
    await this.memory.update(keyPrefix + template.toString(), file?.toString());
    this.show();
  }

  private chosenFor(template: vscode.Uri): vscode.Uri | null {
    const file = this.memory.get<string>(keyPrefix + template.toString());
    return file ? vscode.Uri.parse(file) : null;
  }

  /** Tells a new server the choices, and forgets those that it refuses, such as a file that is gone. */
  private async resend(): Promise<void> {
    for (const key of this.memory.keys().filter((key) => key.startsWith(keyPrefix))) {
      const template = vscode.Uri.parse(key.slice(keyPrefix.length));
      await this.server.chooseParameters(template, this.chosenFor(template)).catch(async () => {
        if (this.server.running) await this.remember(template, null);
      });
    }
  }

  private show(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.languageId !== 'bicep' || document.uri.scheme !== 'file') {
      this.status.hide();
      return;
    }
    const file = this.chosenFor(document.uri);
    this.status.text = `$(symbol-parameter) ${file ? path.basename(file.fsPath) : 'No parameters file'}`;
    this.status.show();
  }
}

/** Lists the parameters files in and below the template's folder first, then the rest of the workspace's. */
async function choicesFor(template: vscode.Uri): Promise<Choice[]> {
  const pattern = '**/{*.bicepparam,*[pP]aram*.json,*[pP]aram*.jsonc}';
  const folder = path.dirname(template.fsPath);
  const found = await vscode.workspace.findFiles(pattern, '**/node_modules/**');
  const distance = (relative: string) => relative.split(path.sep).reduce((sum, part) => sum + (part === '..' ? 1000 : 1), 0);
  const files = found
    .map((file) => ({ file, label: path.relative(folder, file.fsPath) }))
    .sort((a, b) => distance(a.label) - distance(b.label) || a.label.localeCompare(b.label));
  return [...files, { label: 'Browse…', file: 'browse' }, { label: 'None', description: 'Show no hints', file: null }];
}
