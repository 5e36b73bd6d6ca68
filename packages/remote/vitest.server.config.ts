/** Checks against a real SkyRL server, which they start. `pnpm test:remote` installs it and runs them. */
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const source = (name: string): string => join(import.meta.dirname, '..', name, 'src/index.ts');

export default defineConfig({
  root: join(import.meta.dirname, '../..'),
  resolve: { alias: [{ find: /^polopt$/, replacement: source('algorithms') }] },
  test: {
    include: ['packages/remote/testing/*.server.ts'],
    setupFiles: ['packages/backend/testing/setup.ts'],
    provide: { backend: 'wasm', leftOut: [] },
    reporters: ['verbose'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
