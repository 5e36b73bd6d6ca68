/** Installs what `pnpm tarballs` packed, and the last commit, into empty projects. */
import { access, copyFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import {
  entryPoints,
  type Package,
  root,
  singlePackages,
  umbrella,
  withSiblings,
} from './packages.ts';
import { empty, install, packed, run } from './projects.ts';

const tool = (name: string) => join(root, 'node_modules/.bin', name);
const polopt = (project: string, ...args: string[]) =>
  run(project, 'npx', '--no', '--', 'polopt', ...args);

const scratch = await mkdtemp(join(tmpdir(), 'polopt-install-'));
afterAll(() => rm(scratch, { recursive: true }));

async function newProject() {
  const project = await mkdtemp(join(scratch, 'project-'));
  await empty(project);
  await copyFile(join(root, 'release/consumer/losses.js'), join(project, 'losses.js'));
  return project;
}

const lossesIn = async (project: string, name: string, core: string) =>
  JSON.parse(await run(project, 'node', 'losses.js', name, core)) as {
    names: string[];
    losses: Record<string, number[]>;
  };

/** Compiles `source` and our declarations. Those of tfjs have errors of their own, so are left out. */
async function typeCheck(project: string, source: string) {
  const file = join(project, 'use.ts');
  await writeFile(file, source);
  for (const [module, moduleResolution] of [
    [ts.ModuleKind.NodeNext, ts.ModuleResolutionKind.NodeNext],
    [ts.ModuleKind.ESNext, ts.ModuleResolutionKind.Bundler],
  ] as const) {
    const target = ts.ScriptTarget.ES2022;
    const options = { module, moduleResolution, target, strict: true, types: [] };
    const program = ts.createProgram([file], options);
    const ours = program
      .getSourceFiles()
      .filter(({ fileName }) => /node_modules\/@?polopt\//.test(fileName));
    expect(ours).not.toHaveLength(0);
    const errors = [program.getSourceFile(file), ...ours].flatMap((each) =>
      ts.getPreEmitDiagnostics(program, each),
    );
    expect(ts.formatDiagnostics(errors, ts.createCompilerHost(options))).toBe('');
  }
}

const importAll = (names: string[]) =>
  names.map((name, at) => `export * as entry${at} from '${name}';\n`).join('');

test.concurrent.each([umbrella, ...singlePackages])(
  '$name is clean for publint and are-the-types-wrong',
  async (each) => {
    await expect(run(scratch, tool('publint'), '--strict', packed(each))).resolves.toMatch(
      /All good/,
    );
    await expect(
      run(scratch, tool('attw'), '--profile', 'esm-only', '--no-definitely-typed', packed(each)),
    ).resolves.toMatch(/node16 \(from ESM\)/);
  },
);

const specifiers = entryPoints.map(({ specifier }) => specifier);

async function expectEntryPointsLoad(project: string) {
  const script = `
      import { createRequire } from 'node:module';
      const counts = [];
      for (const name of ${JSON.stringify(specifiers)}) counts.push(Object.keys(await import(name)).length);
      await (await import('polopt/backend')).useBackend('wasm');
      const tf = await import('@tensorflow/tfjs');
      const { rowMean } = await import('polopt');
      const isOurs = rowMean(tf.ones([1, 2]), tf.ones([1, 2])) instanceof tf.Tensor;
      const cores = Object.keys(createRequire(import.meta.url).cache).filter((file) => file.includes('tfjs-core'));
      console.log(JSON.stringify({ counts, isOurs, backend: tf.getBackend(), cores: cores.length }));`;
  await writeFile(join(project, 'load.js'), script);
  const { counts, ...loaded } = JSON.parse(await run(project, 'node', 'load.js'));
  expect(counts).not.toContain(0);
  expect(loaded).toEqual({ isOurs: true, backend: 'wasm', cores: 1 });
}

// It is built as the tarball is, so the tests of that hold for it too.
test('polopt from git loads, and has its declarations and its command', async () => {
  const project = await newProject();
  await install(project, `git+${pathToFileURL(root).href}`);
  await expectEntryPointsLoad(project);
  for (const { file } of entryPoints) {
    await access(join(project, 'node_modules/polopt', file.replace(/\.js$/, '.d.ts')));
  }
  expect(await polopt(project, '--help')).toContain('train');
});

let fromUmbrella: Awaited<ReturnType<typeof lossesIn>>;

describe('polopt from its tarball', () => {
  let project: string;
  beforeAll(async () => {
    project = await newProject();
    await install(project, packed(umbrella));
  });

  test('every entry point loads in Node, on the one copy of tfjs', () =>
    expectEntryPointsLoad(project));

  test('it computes a loss', async () => {
    fromUmbrella = await lossesIn(project, 'polopt', 'polopt');
    // Seven live tokens whose advantages add up to 4.5, each at a ratio of e^0.05.
    expect(fromUmbrella.losses.tokenMean).toEqual([expect.closeTo((-4.5 / 7) * Math.exp(0.05), 5)]);
  });

  test('the math reward finds its parser', async () => {
    const script = String.raw`
      import { mathReward } from 'polopt/trainer';
      console.log(mathReward().readAnswer({ prompt: '?', answer: '\\frac{6}{8}' }));`;
    await writeFile(join(project, 'math.js'), script);
    expect(await run(project, 'node', 'math.js')).toBe('the number 3/4\n');
  });

  test('it type-checks under nodenext and bundler', () =>
    typeCheck(
      project,
      `${importAll(specifiers)}
      import { type Algorithm, dapo, fipo, pipe } from 'polopt';
      export const algorithm: Algorithm<'advantages'> = pipe(dapo({ clipHigh: 0.3 }), fipo());
      // @ts-expect-error A misspelt option.
      dapo({ clipHi: 0.3 });`,
    ));

  async function train(out: string) {
    await polopt(project, 'train', '--steps', '2', '--out', out);
    return JSON.parse(await readFile(join(project, out, 'summary.json'), 'utf8'));
  }

  test('npx polopt train runs the embedded default with nothing else installed', async () => {
    expect(await train('first')).toMatchObject({ status: 'finished', steps: 2, backend: 'wasm' });
  });

  test('a step in a .ts file obeys the laws and is compared with GRPO, unless it reads under the mask', async () => {
    const step = await readFile(join(root, 'release/consumer/mine.ts'), 'utf8');
    const files = {
      'mine.ts': step,
      'careless.ts': step.replace('rowMean(oldLogProbs, mask)', 'oldLogProbs.mean(1)'),
      'check.ts': `
        import { checkLaws } from 'polopt/testing';
        import careless from './careless.ts';
        import mine from './mine.ts';
        await checkLaws(mine);
        await checkLaws(careless).catch((error: Error) => console.log(error.message));`,
    };
    for (const [name, text] of Object.entries(files)) await writeFile(join(project, name), text);
    expect(await run(project, 'npx', '--no', '--', 'jiti', 'check.ts')).toContain(
      'grpo+surprise breaks the law "added padding changes nothing"',
    );

    const flags = '--seeds 1 --token-budget 1 --eval-points 1 --pass-at-k 1 --out own'.split(' ');
    await polopt(project, 'compare', '--algorithms', 'grpo,grpo+./mine.ts', ...flags);
    const read = async (path: string) =>
      JSON.parse(await readFile(join(project, 'own', path), 'utf8'));
    expect((await read('results.json')).arms).toMatchObject([
      { name: 'grpo' },
      { name: 'grpo+mine.ts', accuracyDifference: { pairs: 1 } },
    ]);
    expect((await read('runs/grpo+mine.ts/seed-0/summary.json')).algorithm).toBe('grpo+surprise');
  });

  test('npx polopt setup names the package that it needs, and then gives the native backend', async () => {
    const needed = ['--ignore-scripts', '@tensorflow/tfjs-node-gpu@4.22.0'];
    await expect(polopt(project, 'setup')).rejects.toThrow(`npm install ${needed.join(' ')}`);
    await install(project, ...needed);
    expect(await polopt(project, 'setup')).toContain('libtensorflow');
    expect(await train('second')).toMatchObject({
      status: 'finished',
      backend: 'tensorflow',
      device: expect.stringContaining("polopt's kernels"),
    });
  });
});

describe('a single package', () => {
  // One folder serves them in turn, so that tfjs is unpacked once. npm removes the last one's packages.
  let project: string;
  beforeAll(async () => {
    project = await newProject();
  });

  async function installOnly(packages: Package[]) {
    await empty(project);
    await install(project, ...packages.map(packed));
    const lock = JSON.parse(await readFile(join(project, 'package-lock.json'), 'utf8'));
    expect(
      Object.keys(lock.packages)
        .filter((path) => path.includes('polopt'))
        .sort(),
    ).toEqual(packages.map(({ name }) => `node_modules/${name}`).sort());
  }

  test.each(singlePackages)('$name installs alone and computes what polopt does', async (each) => {
    const packages = withSiblings(each);
    const core = singlePackages.find(({ name }) => name === '@polopt/core')!;
    await installOnly([...new Set([...packages, core])]);
    const { names, losses } = await lossesIn(project, each.name, core.name);
    expect(names).not.toEqual([]);
    expect(losses).toEqual(
      Object.fromEntries(
        Object.entries(fromUmbrella.losses).filter(([name]) => names.includes(name)),
      ),
    );
  });

  test('they type-check under nodenext and bundler', async () => {
    await installOnly(singlePackages);
    await typeCheck(project, importAll(singlePackages.map(({ name }) => name)));
  });
});
