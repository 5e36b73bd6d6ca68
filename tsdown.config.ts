import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'packages/algorithms/src/index.ts',
    backend: 'packages/backend/src/index.ts',
    lm: 'packages/lm/src/index.ts',
    trainer: 'packages/trainer/src/index.ts',
    cli: 'packages/cli/src/main.ts',
  },
  tsconfig: 'tsconfig.source.json',
  format: 'esm',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
});
