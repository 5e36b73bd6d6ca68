/** Opens what is to be merged without reading its weights, and refuses models that do not fit together. */
import { PoloptError } from '@polopt/core';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';

import { type Located, locateModel } from '../checkpoint/hub.js';
import { type ModelFiles, readModelFiles } from '../checkpoint/model-files.js';
import { adapterConfigFile, readAdapterConfig } from '../checkpoint/peft.js';
import { checkContents, type LazyTensors, openSafetensors } from '../checkpoint/safetensors.js';
import { weightFiles } from '../checkpoint/weights.js';
import { at, entry } from '../lists.js';
import { type Architecture, weightPlans } from '../model/architecture.js';

/** A model with all its weights, which are in the architecture's order. */
export type WholeModel = Located & { readonly files: ModelFiles; readonly tensors: LazyTensors };

/** Something to merge: a whole `model`, or the folder of an `adapter` and its base `model`. */
export type Input = {
  readonly name: string;
  readonly model: WholeModel;
  readonly adapter?: string;
};

type Report = (line: string) => void;

async function areEqual(
  a: LazyTensors,
  aName: string,
  b: LazyTensors,
  bName = aName,
): Promise<boolean> {
  const [left, right] = [await entry(a, aName).read(), await entry(b, bName).read()];
  return isDeepStrictEqual(left, right);
}

async function openTensors(folder: string, architecture: Architecture): Promise<LazyTensors> {
  const sources = weightPlans(architecture).flatMap((plan) => plan.sources);
  const shapes = new Map(sources.map(({ name, shape }) => [name, shape]));
  const files = await weightFiles(folder);
  const opened = await Promise.all(files.map((file) => openSafetensors(join(folder, file))));
  const stored = new Map(
    opened
      .flatMap((tensors) => [...tensors])
      // Older files hold constants among the weights, and GPT-2's may lack their prefix.
      .filter(([name]) => !/\.(attn\.(masked_)?bias|inv_freq)$/.test(name))
      .map(([name, tensor]) => [
        shapes.has(`transformer.${name}`) ? `transformer.${name}` : name,
        tensor,
      ]),
  );
  const [head, tokens] = ['lm_head.weight', at(sources, 0).name];
  const isTied = architecture.tiedHead && stored.has(head) && stored.has(tokens);
  if (isTied && (await areEqual(stored, head, stored, tokens))) stored.delete(head);
  const fix = 'Merge only models that are as their config.json describes them.';
  checkContents(folder, stored, shapes, 'UNSUPPORTED_MODEL', fix);
  return new Map(sources.map(({ name }) => [name, entry(stored, name)]));
}

async function openWhole(located: Located): Promise<WholeModel> {
  const files = await readModelFiles(located.folder);
  return { ...located, files, tensors: await openTensors(located.folder, files.architecture) };
}

/** Opens a model or an adapter by its hub name, its folder, or the folder of the run that made it. */
export async function openInput(name: string, report: Report): Promise<Input> {
  const isRun = existsSync(join(name, 'run.json'));
  if (isRun && !existsSync(join(name, 'model'))) {
    throw new PoloptError(
      'MODEL_NOT_FOUND',
      `The run in ${name} has not written its model yet. Finish it with polopt train --out ${name} --resume.`,
    );
  }
  const located = await locateModel(isRun ? join(name, 'model') : name, report);
  const has = (file: string): boolean => existsSync(join(located.folder, file));
  if (has('config.json') || !has(adapterConfigFile))
    return { name, model: await openWhole(located) };

  const baseName = (await readAdapterConfig(located.folder)).base_model_name_or_path;
  const base = await locateModel(baseName ?? '', report).catch((error: unknown) => {
    if (!(error instanceof PoloptError) || error.code !== 'MODEL_NOT_FOUND') throw error;
    throw new PoloptError(
      error.code,
      `Cannot merge ${name} without its base model: ${error.message} If it has moved, change "base_model_name_or_path" in ${adapterConfigFile}.`,
    );
  });
  return { name, model: await openWhole(base), adapter: located.folder };
}

/** What gives each row of the embeddings its meaning. */
const vocabulary = z.object({
  model: z.object({ vocab: z.unknown() }),
  added_tokens: z.array(z.object({ id: z.number(), content: z.string() })).default([]),
});

/** Throws unless two inputs have one architecture and one vocabulary. */
export function checkCompatible(first: Input, other: Input): void {
  const refuse = (difference: string): never => {
    throw new PoloptError(
      'INVALID_MODEL',
      `Cannot merge ${first.name} with ${other.name}: ${difference}. Merge models that were tuned from one base.`,
    );
  };
  const [a, b] = [first.model.files, other.model.files];
  for (const key of Object.keys(a.architecture) as (keyof Architecture)[]) {
    const [ours, theirs] = [a.architecture[key], b.architecture[key]];
    if (isDeepStrictEqual(ours, theirs)) continue;
    refuse(
      `their architectures differ in ${key}, ${JSON.stringify(ours)} against ${JSON.stringify(theirs)}`,
    );
  }
  const vocabularyOf = (files: ModelFiles): unknown => files.json('tokenizer.json', vocabulary);
  if (!isDeepStrictEqual(vocabularyOf(a), vocabularyOf(b))) {
    refuse('their tokenizers differ, so an id is not the same token in both');
  }
}

/** Throws unless two inputs have the same `model`, or copies of it. */
export async function checkSameBase(first: Input, other: Input): Promise<void> {
  const [a, b] = [first.model, other.model];
  if (a.folder === b.folder) return;
  const origin = ({ name, adapter }: Input): string =>
    adapter ? `the base of ${name}` : 'the base that was given';
  for (const name of a.tensors.keys()) {
    if (await areEqual(a.tensors, name, b.tensors)) continue;
    throw new PoloptError(
      'INVALID_MODEL',
      `The bases differ in "${name}": ${origin(first)} is ${a.name}, and ${origin(other)} is ${b.name}. Merge models that were tuned from one base.`,
    );
  }
}
