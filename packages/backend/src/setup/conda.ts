/** Gets libtensorflow from conda-forge, once for each user. */
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import which from 'which';

import { describeFailure, run } from '../child.js';
import { cacheFolder } from '../native-package.js';
import { missingFromLibrary } from './compile.js';
import { bringYourOwn, setupFailure } from './failure.js';

/** 2.19 needs a newer libstdc++ than the one that Node loads on Debian 12. */
const version = '2.18.0';

/** Where the library is kept, whether or not it is there yet. */
export const cachedLibrary = (): string => join(cacheFolder(), `libtensorflow-${version}`);

/** A conda client on the PATH, the quickest first. conda-forge has no libtensorflow for Windows. */
export function findConda(): string | undefined {
  if (process.platform === 'win32') return undefined;
  return ['micromamba', 'mamba', 'conda']
    .map((name) => which.sync(name, { nothrow: true }))
    .find((found) => found !== null);
}

/** Fills {@link cachedLibrary}. The folder appears whole or not at all. */
export async function installFromCondaForge(
  conda: string,
  log: (line: string) => void,
): Promise<void> {
  const library = cachedLibrary();
  log(`Installing libtensorflow ${version} from conda-forge into ${library}. This is done once.`);
  await mkdir(dirname(library), { recursive: true });
  const scratch = await mkdtemp(`${library}.partial-`);
  try {
    const prefix = join(scratch, 'prefix');
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    const args = ['create', '--yes', '--prefix', prefix, ...channel, `libtensorflow=${version}`];
    const outcome = await run(conda, args, { minutes: 60 });
    if (outcome.failure ?? missingFromLibrary(prefix)) {
      throw setupFailure(
        `${conda} ${describeFailure(outcome)}`,
        `Check that conda-forge can be reached, or ${bringYourOwn}.`,
        outcome.output,
      );
    }
    // Another set-up may have finished first, and a binding may be using its copy.
    if (!missingFromLibrary(library)) return;
    await rm(library, { recursive: true, force: true });
    // conda's libraries find each other by relative paths, so the prefix can move.
    await rename(prefix, library);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
