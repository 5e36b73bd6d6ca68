import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defaultExclude, defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

import { diagnoseBackend } from './packages/backend/src/diagnose.js';
import { type BackendName, backendNames } from './packages/backend/src/names.js';
import { hasLavapipe, softwareGpu } from './packages/backend/testing/software-gpu.js';

/** Packages whose tests run once. Those of every other package run on each backend. */
const testedOnce = 'backend|lm|remote|trainer|experiments|testing|cli|algorithms|curriculum';
const onEveryBackend = '**/*.backends.test.ts';
/** Where the decoder has kernels: on the native backend and on WebGPU. */
const withKernels = '**/*.kernels.test.ts';
const onWebGpuOnly = '**/*.webgpu.test.ts';
/** Thousands of tiny tensors, on which the cpu backend is the fastest. */
const onCpuOnly = 'packages/*/src/*laws.cpu.test.ts';
/** Files that mock a module or change the process for good. All others share their workers. */
const isolated = [
  'site/tests/code.test.ts',
  'packages/backend/src/{use-backend,cards/cards,loaders/native}.test.ts',
  '**/cuda-ops.test.ts',
  'packages/cli/src/workload/start-backend.test.ts',
];

/** The backends that do not work here. In CI, or under `--project`, they fail instead. */
async function findLeftOut(): Promise<BackendName[]> {
  if (process.env.CI || process.argv.some((word) => /^--project(=|$)/.test(word))) return [];
  const findings = await Promise.all([
    diagnoseBackend('tensorflow'),
    diagnoseBackend('webgpu', softwareGpu()),
  ]);
  return findings.flatMap((found) => {
    if (found.works) return [];
    console.warn(`\n*** NOT TESTED: the ${found.backend} backend. ${found.problem} ${found.fix}\n`);
    return [found.backend];
  });
}

const threads = process.env.TF_NUM_INTRAOP_THREADS ?? '1';
const leftOut = await findLeftOut();
const source = (name: string, file = 'index'): string =>
  join(import.meta.dirname, 'packages', name, `src/${file}.ts`);

// Not `extends: true`, which would run this file, and so the trials above, once for each project.
const project = (test: TestProjectInlineConfiguration['test']): TestProjectInlineConfiguration => ({
  resolve: {
    alias: [
      { find: /^polopt$/, replacement: source('algorithms') },
      { find: /^polopt\/browser$/, replacement: source('lm', 'browser') },
      { find: /^polopt\/(\w+)$/, replacement: source('$1') },
      // The root depends on no package of the workspace, so benchmarks find them by path.
      {
        find: /^@polopt\/([\w-]+)\/internal$/,
        replacement: source('$1', 'internal'),
      },
      { find: /^@polopt\/([\w-]+)$/, replacement: source('$1') },
    ],
  },
  test: {
    setupFiles: ['packages/backend/testing/setup.ts'],
    tags: [{ name: 'slow', description: 'Long training runs, which `pnpm test:slow` makes.' }],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Most files take less time than loading tfjs anew.
    isolate: false,
    ...test,
    // Each core has a worker, so threads would only wait for each other.
    env: { TF_NUM_INTRAOP_THREADS: threads, TF_NUM_INTEROP_THREADS: '1', ...test?.env },
  },
});

const backendProjects = backendNames
  .filter((backend) => !leftOut.includes(backend))
  .map((backend) =>
    project({
      name: backend,
      include: [
        `packages/!(${testedOnce})/**/*.test.ts`,
        `packages/${onEveryBackend}`,
        ...(backend === 'tensorflow' || backend === 'webgpu' ? [`packages/${withKernels}`] : []),
        ...(backend === 'webgpu' ? [`packages/${onWebGpuOnly}`] : []),
        ...(backend === 'cpu' ? [onCpuOnly] : []),
      ],
      provide: { backend, leftOut },
      // Most shaders here run once or twice, so lavapipe's optimiser costs more than it saves.
      ...(backend === 'webgpu' && { env: { ...softwareGpu(), GALLIVM_PERF: 'nopt' } }),
      // Chromium's device takes every core itself, so it runs alone, after the rest.
      ...(backend === 'webgpu' && !hasLavapipe() && { maxWorkers: 1, sequence: { groupOrder: 1 } }),
    }),
  );

const plainProjects = leftOut.includes('tensorflow')
  ? []
  : [
      // On CUDA, where TensorFlow's own ops do everything.
      project({
        name: 'tensorflow-ops',
        include: [`packages/${onEveryBackend}`, 'packages/core/src/ops/*.test.ts'],
        provide: { backend: 'tensorflow', leftOut, asOnCuda: true },
      }),
      // On a CPU with no compiler, which keeps the host's kernels and scores tokens in blocks.
      project({
        name: 'tensorflow-uncompiled',
        include: [`packages/backend/${onEveryBackend}`],
        provide: { backend: 'tensorflow', leftOut },
        env: { POLOPT_KERNELS: 'off' },
      }),
    ];

const nodeProject = project({
  name: 'node',
  include: [
    `packages/@(${testedOnce})/**/*.test.ts`,
    'site/tests/*.test.ts',
    'benchmarks/**/*.test.ts',
  ],
  exclude: [...defaultExclude, onEveryBackend, withKernels, onWebGpuOnly, onCpuOnly, ...isolated],
  provide: { backend: 'auto', leftOut },
  typecheck: {
    enabled: true,
    include: ['packages/**/*.test-d.ts'],
    tsconfig: 'tsconfig.source.json',
    // `pnpm typecheck` reports those.
    ignoreSourceErrors: true,
  },
});

const isolatedProject = project({
  name: 'isolated',
  include: isolated,
  provide: { backend: 'auto', leftOut },
  isolate: true,
});

export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    projects: [...backendProjects, ...plainProjects, nodeProject, isolatedProject],
  },
});
