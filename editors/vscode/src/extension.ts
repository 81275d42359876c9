import * as vscode from 'vscode';
import { Parameters } from './parameters';
import { languages, Server } from './server';

const microsoftsExtension = 'ms-azuretools.vscode-bicep';

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const current = (server = new Server());
  const parameters = new Parameters(current, context.workspaceState);
  context.subscriptions.push(
    parameters,
    // The client library takes the ids bicepx.build and bicepx.chooseParameters, which are the server's.
    fileCommand('bicepx.buildFile', languages, async (file) => {
      void vscode.window.showInformationMessage(inert(await current.build(file)));
    }),
    fileCommand('bicepx.chooseParametersFile', ['bicep'], (file) => parameters.choose(file)),
    vscode.commands.registerCommand('bicepx.restartServer', () => current.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => current.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration('bicepx.path') || change.affectsConfiguration('bicepx.restore')) await current.restart();
    }),
  );
  watchForMicrosoftsExtension(context);
  await current.restart();
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}

/** Registers a command for the file that a menu passes, or else the one being edited. */
function fileCommand(id: string, accepted: string[], run: (file: vscode.Uri) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (given?: unknown) => {
    try {
      const document =
        given instanceof vscode.Uri ? await vscode.workspace.openTextDocument(given) : vscode.window.activeTextEditor?.document;
      if (!document || !accepted.includes(document.languageId)) throw new Error('Open a .bicep file first.');
      await run(document.uri);
    } catch (error) {
      void vscode.window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
    }
  });
}

/** A notification turns [text](command:x) into a link, and a message can quote the user's file. */
function inert(message: string): string {
  return message.replaceAll('](', '] (');
}

function watchForMicrosoftsExtension(context: vscode.ExtensionContext): void {
  let warned = false;
  const check = async () => {
    if (warned || !vscode.extensions.getExtension(microsoftsExtension)) return;
    warned = true;
    const chosen = await vscode.window.showWarningMessage(
      "Microsoft's Bicep extension is enabled too. It marks arms as errors and doubles every suggestion. " +
        'Disable it for this workspace, then reload the window.',
      'Show the Extension',
    );
    if (chosen) await vscode.commands.executeCommand('workbench.extensions.search', `@id:${microsoftsExtension}`);
  };
  context.subscriptions.push(vscode.extensions.onDidChange(check));
  void check();
}
