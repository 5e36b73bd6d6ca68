/** Opens what is to be merged without reading its weights, and refuses models that do not fit together. */
import { PoloptError } from '@polopt/core';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';

import { locateBase, type Located, locateModel, modelOfRun } from '../checkpoint/locate.js';
import type { Report } from '../hub/cache.js';
import type { ModelFiles } from '../checkpoint/model-files.js';
import { readModelFiles, underAdapter } from '../checkpoint/model-folder.js';
import { checkBase, sourceOf } from '../checkpoint/provenance.js';
import { checkContents, type LazyTensors } from '../checkpoint/safetensors.js';
import { haveSameValues, openWeights, shapesOf } from '../checkpoint/weights.js';
import { entry } from '../lists.js';

/** A model with all its weights, which are in the architecture's order. */
export type WholeModel = Located & { readonly files: ModelFiles; readonly tensors: LazyTensors };

/** Something to merge: a whole `model`, or the folder of an `adapter` and its base `model`. */
export type Input = {
  readonly name: string;
  readonly model: WholeModel;
  readonly adapter?: string;
};

async function openWhole(located: Located): Promise<WholeModel> {
  const files = await readModelFiles(located.folder);
  const shapes = shapesOf(files.architecture);
  const stored = await openWeights(located.weights, files.architecture);
  const fix = 'Use a model that is as its config.json describes it.';
  checkContents(located.weights, stored, shapes, 'UNSUPPORTED_MODEL', fix);
  const tensors = new Map([...shapes.keys()].map((name) => [name, entry(stored, name)]));
  return { ...located, files, tensors };
}

/** Opens a model or an adapter by any name that `locateModel` takes. */
export async function openInput(name: string, report: Report): Promise<Input> {
  const located = await locateModel(modelOfRun(name), report);
  if (!located.isAdapter) return { name, model: await openWhole(located) };
  const model = await openWhole(await locateBase(located, report));
  await checkBase(located.weights, model.name, await sourceOf(model));
  const files = await underAdapter(model.files, located.folder);
  return { name, model: { ...model, files }, adapter: located.weights };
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
  const factsOf = ({ architecture }: ModelFiles): Record<string, unknown> => ({
    ...architecture,
    family: architecture.family.name,
    // A model and the decoder that was exported from it are alike.
    wrapper: undefined,
  });
  for (const [key, ours] of Object.entries(factsOf(a))) {
    const theirs = factsOf(b)[key];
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
  if (a.weights === b.weights) return;
  const origin = ({ name, adapter }: Input): string =>
    adapter ? `the base of ${name}` : 'the base that was given';
  for (const [name, tensor] of a.tensors) {
    if (await haveSameValues(tensor, entry(b.tensors, name))) continue;
    throw new PoloptError(
      'INVALID_MODEL',
      `The bases differ in "${name}": ${origin(first)} is ${a.name}, and ${origin(other)} is ${b.name}. Merge models that were tuned from one base.`,
    );
  }
}
