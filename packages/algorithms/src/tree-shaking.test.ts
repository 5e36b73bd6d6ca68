/** What a user's bundler takes from `dist/`, so build first. */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Rolldown } from 'tsdown';
import { expect, test } from 'vitest';

import { temporaryFolder } from '../../backend/testing/folders.js';
import * as core from '../../core/src/index.js';
import * as polopt from './index.js';

const algorithmExports = Object.keys(polopt).filter((name) => !(name in core));

/** Options of other steps, across the packages. A schema can stay behind when its function is dropped. */
const otherOptions = [
  'shiftMean',
  'tauPositive',
  'bufferLength',
  'halfLife',
  'negativeScale',
  'positiveBudget',
  'binaryShare',
  'easyTarget',
  'labelSmoothing',
];

/** Bundles a program that has polopt installed, and says what is in the result. */
async function bundle(program: string) {
  const project = temporaryFolder();
  const input = join(project, 'main.js');
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(
    join(import.meta.dirname, '../../..'),
    join(project, 'node_modules/polopt'),
    'junction',
  );
  writeFileSync(input, program);
  const { output } = await Rolldown.build({
    input,
    external: /^(node:|@tensorflow\/|zod$|fp-ts\/|fastest-levenshtein$)/,
    platform: 'browser',
    output: { comments: false },
    write: false,
  });
  const [{ code, imports }] = output;
  const declares = (name: string) => new RegExp(`\\b(function|const|var) ${name}\\b`).test(code);
  return {
    functions: algorithmExports.filter(declares).sort(),
    options: otherOptions.filter((name) => code.includes(name)),
    imports,
  };
}

test('importing grpo alone bundles only its own steps', async () => {
  const { functions, options } = await bundle(`export { grpo } from 'polopt';`);
  expect(functions).toEqual([
    'adaptKlCoefficient',
    'clippedLoss',
    'clippedSurrogate',
    'groupAdvantages',
    'groupRelative',
    'grpo',
    'klEstimate',
    'klPenalty',
  ]);
  expect(options).toEqual([]);
});

test('importing everything bundles every step, and nothing from Node', async () => {
  const { functions, options, imports } = await bundle(`export * from 'polopt';`);
  expect(functions).toEqual(algorithmExports.toSorted());
  expect(options).toEqual(otherOptions);
  expect(imports).toContain('zod');
  expect(imports.filter((name) => name.startsWith('node:'))).toEqual([]);
});
