/** Compares what is built with the reports in `api/`. `pnpm api:update` rewrites them. */
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';
import { afterAll, expect, test } from 'vitest';

import { entryPoints, root, singlePackages } from './packages.ts';

const scratch = mkdtempSync(join(tmpdir(), 'polopt-api-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const hint = 'If this change is meant, run "pnpm api:update" and note it in CHANGELOG.md';
const declarationOf = (file: string) => join(root, file.replace(/\.js$/, '.d.ts'));
const reportOf = (specifier: string) => `${specifier.replaceAll('/', '-')}.api.md`;

test.each(entryPoints)('$specifier exports what its report says', async ({ specifier, file }) => {
  const silent = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(root, 'package.json'),
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: declarationOf(file),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { module: 'nodenext', strict: true, skipLibCheck: true },
          files: [declarationOf(file)],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: reportOf(specifier),
        reportFolder: scratch,
        reportTempFolder: scratch,
        // A type that is not exported is still promised if an export mentions it.
        includeForgottenExports: true,
      },
      // typedoc judges the comments.
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
  const { errorCount } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => {
      message.handled = message.logLevel !== ExtractorLogLevel.Error;
    },
  });
  expect(errorCount).toBe(0);
  const report = readFileSync(join(scratch, reportOf(specifier)), 'utf8');
  expect(report, 'options are written out').not.toMatch(/z\.(input|output|infer)</);
  await expect(report, hint).toMatchFileSnapshot(`api/${reportOf(specifier)}`);
});

test('no entry point that has a report is gone', () => {
  const names = entryPoints.map(({ specifier }) => reportOf(specifier));
  const reports = readdirSync(join(root, 'release/api')).filter((name) => name.endsWith('.api.md'));
  expect(reports.filter((name) => !names.includes(name))).toEqual([]);
});

test('an editor finds a comment on every option of the built declarations', () => {
  const files = entryPoints.map(({ file }) => declarationOf(file));
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, strict: true });
  const checker = program.getTypeChecker();
  const options = files
    .flatMap((file) =>
      checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!),
    )
    .filter(({ name }) => /(Options|Settings)$/.test(name))
    .flatMap((symbol) =>
      checker
        .getDeclaredTypeOfSymbol(symbol)
        .getProperties()
        .filter(({ flags }) => flags & ts.SymbolFlags.Optional)
        .map((field) => ({
          name: `${symbol.name}.${field.name}`,
          comment: ts.displayPartsToString(field.getDocumentationComment(checker)),
        })),
    );
  expect(options.map(({ name }) => name)).toContain('DapoOptions.clipHigh');
  expect(options.filter(({ comment }) => !comment).map(({ name }) => name)).toEqual([]);
});

test('each export stays in its single package', async () => {
  const indexes = singlePackages.map(({ folder }) => join(folder, 'src/index.ts'));
  const program = ts.createProgram(indexes, { noResolve: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const lines = indexes.flatMap((index, at) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(index)!)!)
      .map(({ name }) => `${singlePackages[at]!.name} ${name}\n`),
  );
  await expect(lines.sort().join(''), hint).toMatchFileSnapshot('api/packages.txt');
});

/** The help of a command, then that of each command under it. */
function helpOf(words: string[]): string[] {
  const help = execFileSync(process.execPath, [join(root, 'dist/cli.js'), ...words, '--help'], {
    encoding: 'utf8',
  });
  const [, listed = ''] = /^Commands:\n((?: .*\n)+)/m.exec(help) ?? [];
  const commands = [...listed.matchAll(/^ {2}(?!help\b)([\w-]+)/gm)].map(([, name]) => name!);
  return [help, ...commands.flatMap((name) => helpOf([...words, name]))];
}

test('the command has the flags that its listing says', async () => {
  await expect(helpOf([]).join('\n---\n\n'), hint).toMatchFileSnapshot('api/command.txt');
});
