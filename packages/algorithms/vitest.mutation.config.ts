/** The algorithms' tests on one backend, as `stryker.config.json` runs them. */
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: [
      'packages/{ppo,grpo,dapo,trust-region,entropy,length,pipo}/src/*.test.ts',
      'packages/algorithms/src/{index,*.backends}.test.ts',
    ],
    setupFiles: ['packages/backend/testing/setup.ts'],
    provide: { backend: 'cpu', leftOut: [] },
    env: { POLOPT_PROPERTY_RUNS: '5' },
    isolate: false,
    testTimeout: 60_000,
  },
});
