/** Runs programs in a project outside the checkout, as a user would. */
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';

import { type Package, root, tarballOf } from './packages.ts';

// A user's shell has none of what pnpm and vitest add, which would lead back to the checkout.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|cafile)$)|pnpm_|NODE_(PATH|ENV)$)/.test(name),
    ),
  ),
  PATH: (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};

/** A program's standard output. If it fails, the error has all that it printed. */
export const run = (cwd: string, program: string, ...args: string[]): Promise<string> =>
  new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });

/** The tarball that `pnpm tarballs` made of a package. */
export const packed = (each: Package): string => join(root, 'tarballs', tarballOf(each));

export const install = (project: string, ...args: string[]): Promise<string> =>
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args);

/** Leaves a project with no dependencies. */
export const empty = (project: string): Promise<void> =>
  writeFile(join(project, 'package.json'), '{ "private": true, "type": "module" }');
