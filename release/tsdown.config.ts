/** Builds each single package into its own `dist`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig, type UserConfig } from 'tsdown';

import { readableDeclarations } from './declarations.ts';
import { root, singlePackages } from './packages.ts';

export default defineConfig(
  singlePackages.map(({ folder }): UserConfig => ({
    cwd: folder,
    entry: ['src/index.ts', 'src/internal.ts'].filter((file) => existsSync(join(folder, file))),
    tsconfig: join(root, 'tsconfig.source.json'),
    format: 'esm',
    platform: 'neutral',
    fixedExtension: false,
    dts: true,
    // An import that the package does not declare fails the build, rather than being copied in.
    deps: { onlyBundle: [] },
    plugins: [readableDeclarations()],
    checks: { pluginTimings: false },
    logLevel: 'warn',
  })),
);
