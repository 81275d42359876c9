import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { ExecuteCommandRequest, LanguageClient, State } from 'vscode-languageclient/node';

export const languages = ['bicep', 'bicep-params'];

/** Runs `bicepx lsp`, and sends it commands. */
export class Server {
  private readonly output = vscode.window.createOutputChannel('bicepx');
  private readonly started = new vscode.EventEmitter<void>();
  private client: LanguageClient | undefined;
  /** Starts and stops run one after another, so that there are never two servers. */
  private settled = Promise.resolve();

  /** Fires after each start, also the one that follows a crash. */
  readonly onDidStart = this.started.event;

  get running(): boolean {
    return this.client?.isRunning() ?? false;
  }

  restart(): Promise<void> {
    return this.enqueue(async () => {
      await this.stop();
      await this.start();
    });
  }

  async dispose(): Promise<void> {
    await this.enqueue(() => this.stop());
    this.started.dispose();
    this.output.dispose();
  }

  /** Writes the file's JSON, and returns a message that says where. */
  async build(file: vscode.Uri): Promise<string> {
    return String(await this.execute('bicepx.build', [file]));
  }

  async chooseParameters(template: vscode.Uri, parameters: vscode.Uri | null): Promise<void> {
    await this.execute('bicepx.chooseParameters', [template, parameters]);
  }

  private async execute(command: string, files: (vscode.Uri | null)[]): Promise<unknown> {
    await this.settled;
    if (!this.client?.isRunning()) throw new Error('bicepx is not running. Run "bicepx: Restart the Language Server" to see why.');
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: files.map((file) => file?.toString() ?? null) });
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.settled = this.settled.then(step).catch((error: unknown) => {
      this.output.appendLine(String(error));
    });
    return this.settled;
  }

  private async start(): Promise<void> {
    const settings = vscode.workspace.getConfiguration('bicepx');
    const command = locate(settings.get<string>('path') || 'bicepx');
    // A restore signs in to the registries that the workspace's files name.
    const args = vscode.workspace.isTrusted && settings.get<boolean>('restore') ? ['lsp'] : ['lsp', '--no-restore'];
    // Not the workspace: Windows looks for a program in the current folder first.
    const options = { cwd: homedir() };
    try {
      await promisify(execFile)(command, ['lsp', '--help'], options);
    } catch (error) {
      this.output.appendLine(String(error));
      void reportUnusable(command, (error as NodeJS.ErrnoException).code === 'ENOENT');
      return;
    }
    const documentSelector = languages.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme })));
    this.client = new LanguageClient('bicepx', 'bicepx', { command, args, options }, { documentSelector, outputChannel: this.output });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.started.fire();
    });
    await this.client.start();
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed, and must not keep the next from starting.
    await client?.dispose().catch((error: unknown) => {
      this.output.appendLine(String(error));
    });
  }
}

/** A bare name is left to the PATH. A relative path starts at the workspace only if that is trusted. */
function locate(program: string): string {
  if (path.basename(program) === program) return program;
  if (/^~[\\/]/.test(program)) return path.join(homedir(), program.slice(2));
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return path.resolve(folder ?? homedir(), program);
}

async function reportUnusable(command: string, missing: boolean): Promise<void> {
  const problem = missing ? `${command} was not found.` : `${command} cannot run as a language server; the output "bicepx" says why.`;
  const chosen = await vscode.window.showErrorMessage(
    `${problem} Put bicepx 0.2 or later on the PATH, or set bicepx.path to where it is.`,
    'Open the Setting',
    'Try Again',
  );
  if (chosen === 'Open the Setting') await vscode.commands.executeCommand('workbench.action.openSettings', 'bicepx.path');
  if (chosen === 'Try Again') await vscode.commands.executeCommand('bicepx.restartServer');
}
