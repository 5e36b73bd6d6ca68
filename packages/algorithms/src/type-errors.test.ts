import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

test('the compiler names the missing field, in an error of a few short lines', () => {
  const root = join(import.meta.dirname, '../../..');
  const { config } = ts.readConfigFile(join(root, 'tsconfig.base.json'), (path) =>
    ts.sys.readFile(path),
  );
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const path = join(import.meta.dirname, 'index.test-d.ts');
  const source = ts.sys.readFile(path)!;
  const host = ts.createCompilerHost(options);
  host.readFile = (name) =>
    name === path ? source.replaceAll('@ts-expect-error', '') : ts.sys.readFile(name);
  const program = ts.createProgram([path], options, host);

  const messages = program
    .getSemanticDiagnostics(program.getSourceFile(path))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
  const promised = [...source.matchAll(/@ts-expect-error (.*)\./g)].map(([, text]) =>
    expect.stringContaining(text!),
  );
  expect(messages).toEqual(promised);
  expect(Math.max(...messages.map(({ length }) => length))).toBeLessThan(600);
});
