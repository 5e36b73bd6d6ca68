/** Where polopt's own CPU kernels are, as C++ source and once compiled. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { cacheFolder } from './native-package.js';

/** The build copies this folder beside the bundle. */
export const kernelSources = fileURLToPath(new URL('native', import.meta.url));

/** What tells this processor from one with other instructions. */
function processor(): string {
  const details = process.platform === 'linux' ? readFileSync('/proc/cpuinfo', 'utf8') : '';
  return [process.arch, cpus()[0]?.model, /^(flags|Features).*/m.exec(details)?.[0]].join();
}

/**
 * The compiled file, whether or not it is there; undefined if the sources are not. It is named after
 * them and the processor, so neither an upgrade nor a move to another machine loads a stale one.
 */
export function compiledKernelsPath(): string | undefined {
  if (!existsSync(kernelSources)) return undefined;
  const hash = createHash('sha256').update(processor());
  for (const name of readdirSync(kernelSources).sort())
    hash.update(readFileSync(join(kernelSources, name)));
  return join(cacheFolder(), `kernels-${hash.digest('hex').slice(0, 16)}.node`);
}
