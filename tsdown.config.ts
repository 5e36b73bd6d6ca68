import { defineConfig } from 'tsdown';

import { readableDeclarations } from './release/declarations.ts';
import { pureConstants } from './release/pure-constants.ts';

export default defineConfig({
  entry: {
    index: 'packages/algorithms/src/index.ts',
    backend: 'packages/backend/src/index.ts',
    webgpu: 'packages/backend/src/browser.ts',
    lm: 'packages/lm/src/index.ts',
    browser: 'packages/lm/src/browser.ts',
    remote: 'packages/remote/src/index.ts',
    trainer: 'packages/trainer/src/index.ts',
    experiments: 'packages/experiments/src/index.ts',
    testing: 'packages/testing/src/index.ts',
    cli: 'packages/cli/src/main.ts',
  },
  tsconfig: 'tsconfig.source.json',
  format: 'esm',
  fixedExtension: false,
  dts: true,
  plugins: [readableDeclarations(), pureConstants()],
  copy: ['packages/backend/src/kernels/cpu/native'],
  checks: { pluginTimings: false },
  logLevel: 'warn',
});
