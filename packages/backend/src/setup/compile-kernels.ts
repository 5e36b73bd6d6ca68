import { PoloptError } from '@polopt/core';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

import { describeFailure, run } from '../child.js';
import { compiledKernelsPath, kernelSources } from '../compiled-kernels.js';
import { gistOf } from '../loaders/loader.js';
import { findCompiler } from './compile.js';

/** Without `-ffp-contract`, a standard dialect of C++ has no fused multiply-add. */
export const kernelFlags = [
  '-O3',
  '-std=c++17',
  '-ffp-contract=fast',
  '-shared',
  '-fPIC',
  '-fvisibility=hidden',
  '-pthread',
];

/** Compiles polopt's CPU kernels unless they are there. All works without them, so it only logs a failure. */
export async function compileKernels(log: (line: string) => void): Promise<void> {
  const output = compiledKernelsPath();
  if (output === undefined || existsSync(output) || process.platform === 'win32') return;
  const draft = `${output}.partial-${process.pid}`;
  try {
    const compiler = findCompiler();
    log("Compiling polopt's kernels for this processor.");
    await mkdir(dirname(output), { recursive: true });
    const target = process.arch === 'x64' ? '-march=native' : '-mcpu=native';
    const args = [...kernelFlags, target, join(kernelSources, 'kernels.cc'), '-ldl', '-o', draft];
    const outcome = await run(compiler, args, { minutes: 10 });
    if (outcome.failure)
      throw new PoloptError('SETUP_FAILED', `${compiler} ${describeFailure(outcome)}`);
    await rename(draft, output);
  } catch (error) {
    log(
      `polopt's kernels were not compiled (${gistOf(error)}). TensorFlow's slower ops will stand in.`,
    );
    await rm(draft, { force: true }).catch(() => undefined);
  }
}
