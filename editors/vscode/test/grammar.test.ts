import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, parseRawGrammar, Registry } from 'vscode-textmate';

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: (scope) => {
    const file = `syntaxes/${scope.replace('source.', '')}.tmLanguage.json`;
    return Promise.resolve(parseRawGrammar(readFileSync(file, 'utf8'), file));
  },
});

/** The innermost scope of what follows the mark ‸. */
async function scopeAtMark(marked: string, language: string): Promise<string | undefined> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert.ok(grammar);
  let state = INITIAL;
  for (const line of marked.split('\n')) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line.replace('‸', ''), state);
    if (line.includes('‸')) return tokens.find((token) => token.endIndex > line.indexOf('‸'))?.scopes.at(-1);
    state = ruleStack;
  }
  return undefined;
}

const examples: Record<string, string[]> = {
  'keyword.control': [
    "resource r 'T' = ‸if (c) {}",
    "resource r 'T' = if (c) {\n} ‸else existing {}",
    "resource r 'T' = if (c) {} ‸else if (d) {}",
    'var a = [‸for (x, i) in xs: x]',
    'var a = [for x ‸in xs: x]',
    "import { a } ‸from 'a.bicep'",
    "‸using 'main.bicep'",
  ],
  'storage.modifier': [
    "resource r 'T' ‸existing = {}",
    "resource r 'T' ‸update = {}",
    "resource r 'T' = if (c) ‸update {}",
    "resource r 'T' = if (c) {} else ‸existing {}",
  ],
  'storage.type': [
    "resource r 'T' = if (c) ‸module 'm.bicep' {}",
    "resource r 'T' = {\n  ‸resource child 'c' = {}\n}",
    "var a = 'never closed\n‸param p int",
    "var a = '''it's''''\n‸param p int",
    "var a = '${{ b: '}' }.b}'\n‸output o int = 1",
  ],
  'variable.other.readwrite': ['var a = ‸update', 'var a = c ? ‸existing : else', 'var a = ‸else', "var a = '${‸b}'", "var a = $'''${‸b}'''", "var a = $$'''$$${‸b}'''"],
  'variable.other.declaration': ['param ‸update bool', 'var ‸else = 1'],
  'variable.other.property': ['var a = {\n  ‸type: 1\n}', 'var a = { ‸update: {} }', 'var a = b.?‸existing'],
  'string.quoted.single': ["var a = 'https:‸//a'", "var a = '\\${‸b}'"],
  'string.quoted.multi': ["var a = '''\n${‸b}'''", "var a = $$'''${‸b}'''"],
  'entity.name.function.decorator': ["@‸onDestroy('remove')", "@sys.‸description('a')"],
  'keyword.control.directive': ['‸#disable-next-line BCP318'],
  'comment.block': ['/*\n‸param p int */'],
};

for (const [scope, sources] of Object.entries(examples)) {
  void test(scope, async () => {
    for (const source of sources) {
      for (const language of ['bicep', 'bicep-params']) assert.equal(await scopeAtMark(source, language), `${scope}.bicep`, source);
    }
  });
}
