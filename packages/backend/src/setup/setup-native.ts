import { PoloptError } from '@polopt/core';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

import { describeFailure } from '../child.js';
import { gistOf } from '../loaders/loader.js';
import { bindingIn, findPackage, installNativePackage, nativePackage } from '../native-package.js';
import { compileBinding, findToolchain, missingFromLibrary } from './compile.js';
import { compileKernels } from './compile-kernels.js';
import { cachedLibrary, findConda, installFromCondaForge } from './conda.js';
import { setupFailure } from './failure.js';
import { runInstaller } from './installer.js';
import { tryBinding } from './try-binding.js';

export type SetupOptions = {
  /** A folder with libtensorflow's `include/` and `lib/`. The binding is rebuilt even if it works. */
  readonly libtensorflow?: string;
  /** Told of each slow step before it starts. It is never called when there is nothing to do. */
  readonly log: (line: string) => void;
};

export type SetupResult = {
  /** Where libtensorflow came from; `existing` when the binding already worked. */
  readonly source: 'existing' | 'folder' | 'conda-forge' | 'installer';
  /** The device that the binding uses, as `useBackend` will report it. */
  readonly device: string;
};

/** Makes a binding in `stage`, by the first route that is open. */
async function build(
  packageFolder: string,
  stage: string,
  { libtensorflow, log }: SetupOptions,
): Promise<SetupResult['source']> {
  const given = libtensorflow !== undefined;
  const library = given ? resolve(libtensorflow) : cachedLibrary();
  const missing = missingFromLibrary(library);
  if (given && missing) {
    throw setupFailure(
      `${library} has no ${missing}`,
      "Give --libtensorflow the folder that holds libtensorflow's include/ and lib/.",
    );
  }
  const conda = missing && findConda();
  if (missing && !conda) {
    log(`Running the installer of ${nativePackage}, which downloads libtensorflow 2.9.1.`);
    await runInstaller(packageFolder, stage);
    return 'installer';
  }
  // Before the download, so that a missing compiler is reported at once.
  const toolchain = findToolchain();
  if (conda) await installFromCondaForge(conda, log);
  log(`Compiling the native binding against ${library}.`);
  const output = bindingIn(stage);
  await mkdir(dirname(output), { recursive: true });
  await compileBinding(toolchain, { packageFolder, library, output });
  return given ? 'folder' : 'conda-forge';
}

/** Renames, so a running process keeps its binding and nothing is written through a hard link. */
async function publish(stage: string, packageFolder: string): Promise<void> {
  if (existsSync(join(stage, 'deps'))) {
    await rm(join(packageFolder, 'deps'), { recursive: true, force: true });
    await rename(join(stage, 'deps'), join(packageFolder, 'deps'));
  }
  const [from, to] = [dirname(bindingIn(stage)), dirname(bindingIn(packageFolder))];
  await mkdir(to, { recursive: true });
  for (const file of await readdir(from)) await rename(join(from, file), join(to, file));
}

async function replaceBinding(packageFolder: string, options: SetupOptions): Promise<SetupResult> {
  // Inside the package, the stage shares its file system and sees its dependencies.
  const stage = await mkdtemp(join(packageFolder, '.polopt-setup-'));
  try {
    const source = await build(packageFolder, stage, options);
    const { device, outcome } = await tryBinding(bindingIn(stage));
    if (device === undefined) {
      throw setupFailure(
        `a trial of the new binding ${describeFailure(outcome)}`,
        'Run "polopt setup --libtensorflow DIR" with another build of libtensorflow 2.x.',
        outcome.output,
      );
    }
    await publish(stage, packageFolder);
    return { source, device };
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

/** {@link setupNative} for the copy of tfjs-node-gpu in that folder. */
export async function setupPackage(
  packageFolder: string,
  options: SetupOptions,
): Promise<SetupResult> {
  if (options.libtensorflow === undefined && existsSync(bindingIn(packageFolder))) {
    const { device } = await tryBinding(bindingIn(packageFolder));
    if (device !== undefined) return { source: 'existing', device };
  }
  try {
    return await replaceBinding(packageFolder, options);
  } catch (error) {
    if (error instanceof PoloptError) throw error;
    throw setupFailure(
      gistOf(error),
      `Check that ${packageFolder} and ${dirname(cachedLibrary())} can be written to and have room.`,
    );
  }
}

/**
 * Gets the native binding working: against `libtensorflow` if given, else from conda-forge if a conda
 * client is on the PATH, else through tfjs-node-gpu's installer. A new binding replaces the old one
 * only after it has run an op. Then compiles polopt's own kernels.
 * Throws `SETUP_FAILED`, whose first line has the cause and the fix.
 */
export async function setupNative(options: SetupOptions): Promise<SetupResult> {
  const packageFolder = findPackage(nativePackage);
  if (packageFolder === undefined) {
    throw setupFailure(
      `${nativePackage} is not installed`,
      `Run "${installNativePackage}", then "polopt setup" again.`,
    );
  }
  const result = await setupPackage(packageFolder, options);
  await compileKernels(bindingIn(packageFolder), options.log);
  return result;
}
