import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'packages/algorithms/src/index.ts',
    backend: 'packages/backend/src/index.ts',
    webgpu: 'packages/backend/src/browser.ts',
    lm: 'packages/lm/src/index.ts',
    trainer: 'packages/trainer/src/index.ts',
    cli: 'packages/cli/src/main.ts',
  },
  tsconfig: 'tsconfig.source.json',
  format: 'esm',
  fixedExtension: false,
  dts: true,
  copy: ['packages/backend/src/native'],
  logLevel: 'warn',
});
