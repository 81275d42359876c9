// Uses the packaged extension in code-server as a person would. TestVSCode runs it, in a copy of the sample workspace.
// Arguments: the .vsix, and optionally where to save a screenshot.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Page } from 'playwright-core';

const [vsix = '', screenshot] = process.argv.slice(2);
/** Only a failure waits this long. */
const patience = 180_000;
const data = path.join(homedir(), 'code-server');
const folders = ['--user-data-dir', data, '--extensions-dir', path.join(data, 'extensions')];

const settings = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.scrollBeyondLastLine': false,
  'editor.lightbulb.enabled': 'off',
  // Whatever is suggested then comes from the server, and only when asked for.
  'editor.wordBasedSuggestions': 'off',
  'editor.suggestOnTriggerCharacters': false,
  '[bicep]': { 'editor.quickSuggestions': { other: 'off', strings: 'off' } },
};

function write(file: string, value: object): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
}

class Workbench {
  constructor(readonly page: Page) {}

  find(selector: string, hasText: string | RegExp) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async pick(label: string): Promise<void> {
    await this.find('.quick-input-list .monaco-list-row', label).click();
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${title}`);
    await this.pick(title);
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
  }

  /** The editor draws spaces as no-break spaces, which \s matches. */
  line(text: RegExp) {
    return this.find('.view-line', text);
  }

  async problems(errors: number): Promise<void> {
    await this.find('[id="status.problems"]', new RegExp(`^\\s*${String(errors)}\\s+0\\s*$`)).waitFor();
  }

  /** Notifications stay in their centre, while a toast goes away in time. */
  async notified(text: string | RegExp): Promise<void> {
    await this.page.locator('[id="status.notifications"]').click();
    await this.find('.notifications-center .notification-list-item', text).waitFor();
    await this.page.locator('.notifications-center .codicon-notifications-clear-all').click();
  }
}

async function use(bench: Workbench): Promise<void> {
  const { page } = bench;
  const { keyboard } = page;

  console.log("Microsoft's extension is pointed out");
  await bench.find('.statusbar-item', 'No parameters file').waitFor();
  await bench.notified(/Microsoft's Bicep extension is enabled too/);

  console.log('a file with arms gets hints, and no error');
  await bench.line(/else\sexisting/).waitFor();
  await bench.find('.statusbar-item', 'No parameters file').click();
  await bench.pick('dev.bicepparam');
  await bench.line(/not\slive/).waitFor();
  await bench.line(/stshopdev/).waitFor();
  await bench.problems(0);
  await bench.line(/^output/).click();
  await keyboard.press('Control+End');
  await page.mouse.move(0, 0);
  if (screenshot) await page.locator('.part.editor').screenshot({ path: screenshot });

  console.log('a typo gets an error');
  await keyboard.type('output region string = locati');
  await bench.line(/locati$/).waitFor();
  await bench.problems(1);

  console.log('completion mends it');
  await keyboard.press('Control+Space');
  await bench.find('.suggest-widget .monaco-list-row.focused', 'location').waitFor();
  await keyboard.press('Tab');
  await bench.line(/=\slocation$/).waitFor();
  await bench.problems(0);

  console.log('a rename reaches the parameters file');
  await keyboard.press('Control+Home');
  await keyboard.press('Control+ArrowRight');
  await keyboard.press('ArrowRight');
  await keyboard.press('F2');
  await page.locator('.rename-box input:focus').fill('stage');
  await keyboard.press('Enter');
  await bench.line(/^param\sstage\sstring/).waitFor();
  // The editor saves the files of a rename that spans several.
  await until(() => readFileSync('dev.bicepparam', 'utf8').includes("param stage = 'dev'"));
  await until(() => readFileSync('main.bicep', 'utf8').startsWith('param stage'));

  console.log('after a restart, build writes the template, and the hints are back');
  await bench.command('bicepx: Restart the Language Server');
  await bench.command('bicepx: Build');
  await bench.notified(/Wrote .*main\.json/);
  assert.match(readFileSync('main.json', 'utf8'), /"stage"[^]*"region"/);
  await bench.line(/stshopdev/).waitFor();

  console.log("only once the workspace is trusted does its choice of program count, and that one's absence is explained");
  await page.locator('[id="status.workspaceTrust"]').click();
  await page.locator('.workspace-trust-editor').getByRole('button', { name: /^Trust(?!\w)/ }).first().click();
  await bench.find('.notification-list-item', /no-such-program was not found.*bicepx\.path/).waitFor();
}

async function until(holds: () => boolean): Promise<void> {
  const deadline = Date.now() + patience;
  while (!holds()) {
    assert.ok(Date.now() < deadline, `it never held that ${holds.toString()}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

async function addressIn(log: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error('code-server ended before it listened');
}

async function browse(address: string): Promise<void> {
  const browser = await chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    chromiumSandbox: process.getuid?.() !== 0,
    args: ['--disable-gpu', '--disable-quic'],
    timeout: patience,
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 470 }, deviceScaleFactor: screenshot ? 1.5 : 1 });
  page.setDefaultTimeout(patience);
  try {
    await page.goto(`${address}/?folder=${encodeURIComponent(process.cwd())}`);
    const bench = new Workbench(page);
    await bench.find('.explorer-item', 'main.bicep').dblclick();
    await use(bench);
  } catch (error) {
    console.error(await page.locator('body').innerText());
    if (screenshot) await page.screenshot({ path: screenshot });
    throw error;
  } finally {
    await browser.close();
  }
}

async function main(): Promise<void> {
  write(path.join(data, 'User/settings.json'), settings);
  write('.vscode/settings.json', { 'bicepx.path': './no-such-program' });
  // An empty extension under the id of Microsoft's.
  const other = { publisher: 'ms-azuretools', name: 'vscode-bicep', version: '0.0.1', engines: { vscode: '^1.82.0' } };
  write(path.join(data, 'extensions/ms-azuretools.vscode-bicep-0.0.1/package.json'), other);
  // Extensions get the PATH of a login shell.
  writeFileSync(path.join(homedir(), '.profile'), `PATH='${process.env.PATH ?? ''}'\n`);
  execFileSync('code-server', [...folders, '--install-extension', vsix], { stdio: 'inherit' });
  const options = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  const server = spawn('code-server', [...folders, ...options], { stdio: ['ignore', 'pipe', 'inherit'], detached: true });
  const ended = once(server, 'exit');
  try {
    const address = await addressIn(server.stdout);
    server.stdout.resume();
    await browse(address);
  } finally {
    // The program may be a script around the server, so its whole group is ended.
    if (server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    await ended;
  }
}

void main();
