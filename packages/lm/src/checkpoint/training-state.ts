/** The files of `Policy.save`: `policy.json`, and `policy.safetensors` in the decoder's own layout. */
import { PoloptError } from '@polopt/core';
import { parse, scoped, show } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

import type { AdamState } from '../training/adamw.js';
import type { NoiseState } from '../training/learned-noise.js';
import { entry } from '../lists.js';
import type { Weights } from '../model/architecture.js';
import { valuesOf } from '../tensors.js';
import { readJson, sha256Of, writeJson } from './files.js';
import { unreadable } from './parsing.js';
import {
  checkContents,
  type LazyTensor,
  type LazyTensors,
  openSafetensors,
  writeSafetensors,
} from './safetensors.js';

/** All that training changes. The reference and the snapshot have no value head, and may be empty. */
export type TrainingState<Moment = tf.Tensor> = {
  readonly weights: Weights;
  readonly reference: Weights;
  readonly snapshot: Weights;
  readonly optimizer: AdamState<Moment>;
  readonly noise: NoiseState<Moment> | undefined;
};

/** What a state must agree on with the policy that loads it. */
export type Tuning = Readonly<Record<string, string | number | boolean>>;

export const stateWeightsFile = 'policy.safetensors';

const formatVersion = 1;
const code = 'INVALID_CHECKPOINT';

const manifest = z.strictObject({
  version: z.literal(formatVersion),
  tuning: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  updates: z.int().nonnegative(),
  hasReference: z.boolean(),
  hasSnapshot: z.boolean(),
  /** Only for a policy that has trained under layer noise. */
  noise: z
    .strictObject({ updates: z.int().nonnegative(), draws: z.int().nonnegative() })
    .optional(),
  /** Of `policy.safetensors`, since damaged weights are numbers like any other. */
  sha256: z.string().optional(),
});

export async function writeTrainingState(
  folder: string,
  tuning: Tuning,
  { weights, reference, snapshot, optimizer, noise }: TrainingState<LazyTensor>,
): Promise<void> {
  const { updates, means, squares } = optimizer;
  const stored = new Map<string, LazyTensor>();
  const ofNoise = noise && {
    noise: noise.logScales,
    noiseMeans: noise.optimizer.means,
    noiseSquares: noise.optimizer.squares,
  };
  const parts = { weights, reference, snapshot, means, squares, ...ofNoise };
  for (const [part, tensors] of Object.entries(parts)) {
    for (const [key, tensor] of tensors) {
      const read = 'read' in tensor ? tensor.read : () => valuesOf(() => tensor);
      stored.set(`${part}/${key}`, { shape: tensor.shape, read });
    }
  }
  const sha256 = await writeSafetensors(join(folder, stateWeightsFile), stored);
  await writeJson(join(folder, 'policy.json'), {
    version: formatVersion,
    tuning,
    updates,
    hasReference: reference.size > 0,
    hasSnapshot: snapshot.size > 0,
    ...(noise && { noise: { updates: noise.optimizer.updates, draws: noise.draws } }),
    sha256,
  } satisfies z.input<typeof manifest>);
}

type Manifest = z.output<typeof manifest>;

async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, 'policy.json');
  const raw = await readJson(path, z.looseObject({ version: z.int() }), code);
  if (raw.version !== formatVersion) {
    throw new PoloptError(
      code,
      `${path} has format version ${raw.version}, and this polopt reads version ${formatVersion}. Load it with the polopt that wrote it.`,
    );
  }
  return parse(path, manifest, raw, code);
}

async function checkUnchanged(folder: string, saved: Manifest): Promise<void> {
  const file = join(folder, stateWeightsFile);
  if (saved.sha256 !== undefined && saved.sha256 !== (await sha256Of(file))) {
    throw unreadable(file, 'its checksum shows that it has changed since it was saved', code);
  }
}

export const isTrainingState = (folder: string): boolean => existsSync(join(folder, 'policy.json'));

export const readTuning = async (folder: string): Promise<Tuning> =>
  (await readManifest(folder)).tuning;

/** The decoder's trained weights alone, by our keys. They must have exactly these `shapes`. */
export async function openTrainedWeights(
  folder: string,
  shapes: ReadonlyMap<string, readonly number[]>,
): Promise<LazyTensors> {
  const weights = new Map<string, LazyTensor>();
  for (const [name, tensor] of await openSafetensors(join(folder, stateWeightsFile), code)) {
    const key = /^weights\/(?!value\.)(.+)/.exec(name)?.[1];
    if (key) weights.set(key, tensor);
  }
  checkContents(folder, weights, shapes, code, 'Restore the model that its run started from.');
  await checkUnchanged(folder, await readManifest(folder));
  return weights;
}

/** A state whose tensors are shaped like `variables`, or like the `decoder`'s share of them. The caller owns them. */
export async function readTrainingState(
  folder: string,
  tuning: Tuning,
  {
    variables,
    decoder,
    noiseKeys,
  }: { variables: Weights; decoder: Weights; noiseKeys: readonly string[] },
): Promise<TrainingState> {
  const [path, saved] = [join(folder, 'policy.json'), await readManifest(folder)];
  const fix = 'Load it into the model, with the LoRA settings, that saved it.';
  for (const [setting, value] of Object.entries(tuning)) {
    if (saved.tuning[setting] === value) continue;
    throw new PoloptError(
      code,
      `${path}: "${setting}" is ${show(saved.tuning[setting])}, but this policy's is ${show(value)}. ${fix}`,
    );
  }

  const logScales = new Map(noiseKeys.map((key) => [key, { shape: [1] }]));
  const parts: Record<string, ReadonlyMap<string, { shape: number[] }>> = {
    weights: variables,
    ...((saved.hasReference || tuning.tuning === 'full') && { reference: decoder }),
    ...(saved.hasSnapshot && { snapshot: decoder }),
    ...(saved.updates > 0 && { means: variables, squares: variables }),
    ...(saved.noise && { noise: logScales }),
    ...(!!saved.noise?.updates && { noiseMeans: logScales, noiseSquares: logScales }),
  };
  const shapes = new Map(
    Object.entries(parts).flatMap(([part, like]) =>
      [...like].map(([key, { shape }]) => [`${part}/${key}`, shape]),
    ),
  );
  const stored = await openSafetensors(join(folder, stateWeightsFile), code);
  checkContents(folder, stored, shapes, code, fix);
  await checkUnchanged(folder, saved);
  const tensors = await scoped(async (own) => {
    const read = own(new Map<string, tf.Tensor>());
    for (const [name, shape] of shapes) {
      read.set(name, tf.tensor(await entry(stored, name).read(), shape));
    }
    return read;
  });
  const part = (name: string): Map<string, tf.Tensor> =>
    new Map([...(parts[name]?.keys() ?? [])].map((key) => [key, entry(tensors, `${name}/${key}`)]));
  return {
    weights: part('weights'),
    reference: part('reference'),
    snapshot: part('snapshot'),
    optimizer: { updates: saved.updates, means: part('means'), squares: part('squares') },
    noise: saved.noise && {
      logScales: part('noise'),
      optimizer: {
        updates: saved.noise.updates,
        means: part('noiseMeans'),
        squares: part('noiseSquares'),
      },
      draws: saved.noise.draws,
    },
  };
}
