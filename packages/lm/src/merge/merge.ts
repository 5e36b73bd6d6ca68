import { PoloptError } from '@polopt/core';
import { deriveSeed, parse, scoped } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { join, resolve } from 'node:path';
import { writeAdapterTokenizer, writeModelFiles } from '../checkpoint/model-folder.js';
import { z } from 'zod';

import type { Report } from '../hub/cache.js';
import { exportAdapter, readAdapter, writeAdapter } from '../checkpoint/peft.js';
import { sourceOf, writeBase } from '../checkpoint/provenance.js';
import { type LazyTensors, writeSafetensors } from '../checkpoint/safetensors.js';
import { singleFile } from '../checkpoint/weights.js';
import { at } from '../lists.js';
import type { Adapter } from '../model/lora.js';
import { productsOf, stacked } from './adapters.js';
import {
  checkCompatible,
  checkSameBase,
  type Input,
  openInput,
  type WholeModel,
} from './inputs.js';
import { type MergeOptions, type MergeSettings, noEffect, readMergeOptions } from './options.js';
import { checkFree, writeNewFolder } from './output.js';
import {
  dropAndRescale,
  electedMean,
  finite,
  plus,
  readAll,
  summed,
  trimmed,
} from './task-vectors.js';

/** What {@link mergeModels} wrote. */
export type MergeResult = {
  /** `adapter` for a PEFT adapter, and `model` for a whole Hugging Face model. */
  kind: 'adapter' | 'model';
  /** The absolute path of its folder. */
  folder: string;
};

const path = z.string().min(1);
const places = z.object({ models: z.array(path).min(1, 'Give at least one'), out: path });

const checkedInput = (tensors: LazyTensors, name: string): LazyTensors =>
  finite(tensors, name, 'Merge a checkpoint from before it diverged.');
const checkedResult = (tensors: LazyTensors): LazyTensors =>
  finite(tensors, 'The merge', 'Use a smaller `scale`.');

/** The one base that the option and the adapters name, if any does. */
async function findBase(
  inputs: readonly Input[],
  { base, method }: MergeSettings,
  report: Report,
): Promise<WholeModel | undefined> {
  const given = base === undefined ? [] : [await openInput(base, report)];
  if (given[0]?.adapter) {
    throw new PoloptError(
      'INVALID_OPTION',
      `The base ${given[0].name} is an adapter. Make it a whole model first, by merging it alone with \`full\`.`,
    );
  }
  for (const other of [...inputs.slice(1), ...given]) checkCompatible(at(inputs, 0), other);

  const [first, ...others] = [...given, ...inputs.filter(({ adapter }) => adapter)];
  if (!first && method !== 'average') {
    throw new PoloptError(
      'INVALID_OPTION',
      `The method ${method} merges what each model changed, so it needs the model that they were tuned from. Give it as \`base\`.`,
    );
  }
  if (first) for (const other of others) await checkSameBase(first, other);
  return first?.model;
}

/** The merged weights, from each model's change to the `base`. With no base, a change is the weights. */
async function mergeChanges(
  base: LazyTensors | undefined,
  changes: readonly LazyTensors[],
  { dare, ties, dropRate, seed, trim }: MergeSettings,
  weight: number,
  report: Report,
): Promise<LazyTensors> {
  if (!base) return summed(changes, weight);
  const vectors = changes.map((change, index) =>
    dare ? dropAndRescale(change, dropRate, deriveSeed(seed, index)) : change,
  );
  if (!ties) return plus(base, summed(vectors, 1), weight);

  const kept: LazyTensors[] = [];
  for (const vector of vectors) {
    report(`Trimming model ${kept.length + 1} of ${vectors.length}`);
    kept.push(await trimmed(vector, trim));
  }
  report('Electing signs');
  return plus(base, await electedMean(kept), weight);
}

/**
 * Merges models that were tuned from one base, and writes the result to the new folder `out`, for
 * {@link loadPolicy} to open. Each of `models` is a Hugging Face model or a PEFT adapter, by folder or
 * hub name, or the folder of a run or a checkpoint.
 *
 * An average or task arithmetic of adapters is written as one exact adapter, whose rank is the sum of
 * theirs. Any other result is a whole float32 model, with the first model's tokenizer and chat template.
 *
 * @example
 * ```ts
 * await mergeModels(['runs/maths', 'runs/code'], 'merged', { method: 'ties' });
 * ```
 */
export async function mergeModels(
  models: readonly string[],
  out: string,
  options: MergeOptions = {},
): Promise<MergeResult> {
  parse('mergeModels', places, { models, out });
  const settings = readMergeOptions(options);
  const { method, scale, full, dare, ties, onProgress: report = () => undefined } = settings;
  if (method === 'average' && models.length === 1 && !full) {
    throw new PoloptError(
      'INVALID_OPTION',
      'The average of one model is that model. Give another, or `full` to make an adapter a whole model.',
    );
  }
  const folder = resolve(out);
  checkFree(folder);

  const inputs: Input[] = [];
  for (const name of models) inputs.push(await openInput(name, report));
  const base = await findBase(inputs, settings, report);
  const canStack = !dare && !ties && inputs.every(({ adapter }) => adapter);
  if (full && !canStack) throw noEffect('full', 'where the result is a whole model anyway');

  const first = at(inputs, 0).model;
  const { architecture } = first.files;
  const baseTensors = base && checkedInput(base.tensors, base.name);
  const weight = method === 'average' ? 1 / inputs.length : scale;
  return scoped(async (own): Promise<MergeResult> => {
    const adapters: Adapter[] = own([]);
    const changes: LazyTensors[] = [];
    for (const { name, model, adapter: adapterFolder } of inputs) {
      if (adapterFolder) {
        await tf.ready();
        const adapter = await readAdapter(adapterFolder, architecture);
        adapters.push(adapter);
        await readAll(
          checkedInput(exportAdapter(architecture, adapter.lora, adapter.weights), name),
        );
        changes.push(productsOf(architecture, adapter, model.tensors));
      } else {
        const tensors = checkedInput(model.tensors, name);
        changes.push(baseTensors ? plus(tensors, baseTensors, -1) : tensors);
      }
    }

    if (canStack && !full) {
      const { lora, weights } = own(stacked(architecture, adapters, weight));
      await readAll(checkedResult(exportAdapter(architecture, lora, weights)));
      await writeNewFolder(folder, async (draft) => {
        const under = base ?? first;
        await writeAdapter(draft, under.name, architecture, lora, weights);
        await writeBase(draft, under.name, await sourceOf(under));
        await writeAdapterTokenizer(draft, first.files);
      });
      return { kind: 'adapter', folder };
    }
    await writeNewFolder(folder, async (draft) => {
      const merged = await mergeChanges(baseTensors, changes, settings, weight, report);
      report('Writing the merged weights');
      await writeSafetensors(join(draft, singleFile), checkedResult(merged));
      await writeModelFiles(draft, first.files);
    });
    return { kind: 'model', folder };
  });
}
