/** The files of `Policy.save`: `policy.json`, and `policy.safetensors` in the decoder's own layout. */
import { PoloptError } from '@polopt/core';
import { parse, show } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { join } from 'node:path';
import { z } from 'zod';

import type { AdamState } from '../adamw.js';
import { entry } from '../lists.js';
import type { Weights } from '../model/architecture.js';
import { collectTensors, valuesOf } from '../tensors.js';
import { readJson, writeJson } from './files.js';
import {
  checkContents,
  type LazyTensor,
  openSafetensors,
  writeSafetensors,
} from './safetensors.js';

/** All that training changes. Each map has every trained key, or none. */
export type TrainingState = {
  readonly weights: Weights;
  readonly reference: Weights;
  readonly optimizer: AdamState;
};

/** What a state must agree on with the policy that loads it. */
export type Tuning = Readonly<Record<string, string | number | boolean>>;

const formatVersion = 1;
const code = 'INVALID_CHECKPOINT';

const manifest = z.strictObject({
  version: z.literal(formatVersion),
  tuning: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  updates: z.int().nonnegative(),
  hasReference: z.boolean(),
});

export async function writeTrainingState(
  folder: string,
  tuning: Tuning,
  { weights, reference, optimizer }: TrainingState,
): Promise<void> {
  const { updates, means, squares } = optimizer;
  const stored = new Map<string, LazyTensor>();
  for (const [part, tensors] of Object.entries({ weights, reference, means, squares })) {
    for (const [key, tensor] of tensors) {
      stored.set(`${part}/${key}`, { shape: tensor.shape, read: () => valuesOf(() => tensor) });
    }
  }
  await writeSafetensors(join(folder, 'policy.safetensors'), stored);
  await writeJson(join(folder, 'policy.json'), {
    version: formatVersion,
    tuning,
    updates,
    hasReference: reference.size > 0,
  } satisfies z.input<typeof manifest>);
}

/** A state whose tensors are shaped like `trained`. The caller owns them. */
export async function readTrainingState(
  folder: string,
  tuning: Tuning,
  trained: Weights,
): Promise<TrainingState> {
  const path = join(folder, 'policy.json');
  const raw = await readJson(path, z.looseObject({ version: z.int() }), code);
  if (raw.version !== formatVersion) {
    throw new PoloptError(
      code,
      `${path} has format version ${raw.version}, and this polopt reads version ${formatVersion}. Load it with the polopt that wrote it.`,
    );
  }
  const saved = parse(path, manifest, raw, code);
  const fix = 'Load it into the model, with the LoRA settings, that saved it.';
  for (const [setting, value] of Object.entries(tuning)) {
    if (saved.tuning[setting] === value) continue;
    throw new PoloptError(
      code,
      `${path}: "${setting}" is ${show(saved.tuning[setting])}, but this policy's is ${show(value)}. ${fix}`,
    );
  }

  const parts = ['weights'];
  if (saved.hasReference || tuning.tuning === 'full') parts.push('reference');
  if (saved.updates > 0) parts.push('means', 'squares');
  const shapes = new Map(
    parts.flatMap((part) => [...trained].map(([key, { shape }]) => [`${part}/${key}`, shape])),
  );
  const stored = await openSafetensors(join(folder, 'policy.safetensors'), code);
  checkContents(folder, stored, shapes, code, fix);
  const tensors = await collectTensors(async (read) => {
    for (const [name, shape] of shapes) {
      read.set(name, tf.tensor(await entry(stored, name).read(), shape));
    }
  });
  const part = (name: string): Map<string, tf.Tensor> =>
    new Map(
      parts.includes(name)
        ? [...trained.keys()].map((key) => [key, entry(tensors, `${name}/${key}`)])
        : [],
    );
  return {
    weights: part('weights'),
    reference: part('reference'),
    optimizer: { updates: saved.updates, means: part('means'), squares: part('squares') },
  };
}
