import { PoloptError } from '@polopt/core';
import { callable, formats, parse, scoped } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { join, resolve } from 'node:path';
import { z } from 'zod';

import { locateBase, locateModel, modelOfRun } from '../checkpoint/locate.js';
import { readModelFiles, writeModelFiles } from '../checkpoint/model-folder.js';
import { exportAdapter, readAdapter } from '../checkpoint/peft.js';
import { type LazyTensors, type Precision, writeSafetensors } from '../checkpoint/safetensors.js';
import { singleFile } from '../checkpoint/weights.js';
import type { Report } from '../hub/cache.js';
import { entry } from '../lists.js';
import { productsOf } from '../merge/adapters.js';
import { openInput, type WholeModel } from '../merge/inputs.js';
import { noEffect } from '../merge/options.js';
import { checkFree, writeNewFile, writeNewFolder } from '../merge/output.js';
import { edited, finite, plus } from '../merge/task-vectors.js';
import type { Adapter } from '../model/lora.js';
import { writeGgufAdapter } from './gguf.js';

/** Options of {@link exportModel}. */
export type ExportOptions = {
  /** `hf`, the default, is a whole Hugging Face model. `gguf` is the adapter alone, as a GGUF LoRA. */
  readonly to?: 'hf' | 'gguf' | undefined;
  /** Of a whole model's weights. By default each stays as the base model stores it. */
  readonly precision?: 'float32' | 'bfloat16' | 'float16' | undefined;
  /** Gets a line of text now and then. */
  readonly onProgress?: ((line: string) => void) | undefined;
};

/** What {@link exportModel} wrote. */
export type ExportResult = {
  /** The absolute path of the model's folder, or of the GGUF file. */
  path: string;
  /** The hub name or the path of the model that the adapter was trained on, if there was an adapter. */
  base?: string;
};

const places = z.object({ model: z.string().min(1), out: z.string().min(1) });
const schema = z.strictObject({
  to: z.enum(['hf', 'gguf']).default('hf'),
  precision: z.enum(formats).optional(),
  onProgress: callable<Report>().optional(),
});

const fileInFolder = 'adapter.gguf';
const isGgufFile = (path: string): boolean => path.endsWith('.gguf');

const checked = (tensors: LazyTensors, name: string): LazyTensors =>
  finite(tensors, name, 'Export a checkpoint from before it diverged.');

/** The smallest magnitude that float16 rounds to infinity. */
const beyondFloat16 = 65_520;

function withAdapter({ files, tensors }: WholeModel, adapter: Adapter): LazyTensors {
  const adapted = new Map(
    [...adapter.lora.modules].map((name) => [`${name}.weight`, entry(tensors, `${name}.weight`)]),
  );
  const changes = productsOf(files.architecture, adapter, adapted);
  return new Map([...tensors, ...plus(adapted, changes, 1)]);
}

async function writeWhole(
  folder: string,
  { files, tensors: base }: WholeModel,
  tensors: LazyTensors,
  precision: Precision | undefined,
): Promise<void> {
  const precisionOf = (name: string): Precision =>
    precision ?? entry(base, name).halves?.format ?? 'float32';
  const fitting = edited(tensors, (values, name) => {
    if (precisionOf(name) !== 'float16' || values.every((x) => Math.abs(x) < beyondFloat16)) return;
    throw new PoloptError(
      'NON_FINITE',
      `"${name}" has a value too large for float16. Set \`precision\` to bfloat16 or float32.`,
    );
  });
  await writeSafetensors(join(folder, singleFile), fitting, precisionOf);
  // Some models keep only their norms in float32, so the embeddings speak for the whole.
  const [embeddings = ''] = base.keys();
  await writeModelFiles(folder, files, precisionOf(embeddings));
}

async function toWholeModel(
  name: string,
  path: string,
  precision: Precision | undefined,
  report: Report,
): Promise<ExportResult> {
  const { model, adapter } = await openInput(name, report);
  await scoped(async (own) => {
    const tensors = adapter
      ? withAdapter(model, own(await readAdapter(adapter, model.files.architecture)))
      : model.tensors;
    report('Writing the weights');
    await writeNewFolder(path, (draft) =>
      writeWhole(draft, model, checked(tensors, name), precision),
    );
  });
  return { path, ...(adapter && { base: model.name }) };
}

/** It needs none of the base's weights, which may be those of a model that a server trained. */
async function toGguf(name: string, out: string, report: Report): Promise<ExportResult> {
  const adapter = await locateModel(modelOfRun(name), report, 'text files');
  if (!adapter.isAdapter) {
    throw new PoloptError(
      'INVALID_OPTION',
      `${name} is a whole model, and only an adapter is written as GGUF. Use \`to: hf\`, and convert that folder with llama.cpp's convert_hf_to_gguf.py.`,
    );
  }
  const base = await locateBase(adapter, report, 'text files');
  const { architecture } = await readModelFiles(base.folder);
  return scoped(async (own) => {
    const { lora, weights } = own(await readAdapter(adapter.weights, architecture));
    const peft = checked(exportAdapter(architecture, lora, weights), name);
    const write = (path: string): Promise<void> => writeGgufAdapter(path, architecture, lora, peft);
    if (isGgufFile(out)) await writeNewFile(out, write);
    else await writeNewFolder(out, (draft) => write(join(draft, fileInFolder)));
    return { path: isGgufFile(out) ? out : join(out, fileInFolder), base: base.name };
  });
}

/**
 * Writes a trained model for other programs to serve. `model` is a run's folder, a checkpoint, or
 * anything else that {@link loadPolicy} opens. Nothing may exist at `out` yet.
 *
 * With `to: 'hf'`, `out` becomes a Hugging Face folder with the adapter merged in. With `to: 'gguf'`,
 * the adapter is written as a GGUF LoRA: to `out` if that ends in `.gguf`, and else to `adapter.gguf`
 * in that folder.
 *
 * @example
 * ```ts
 * await exportModel('runs/maths', 'maths.gguf', { to: 'gguf' });
 * ```
 */
export async function exportModel(
  model: string,
  out: string,
  options: ExportOptions = {},
): Promise<ExportResult> {
  parse('exportModel', places, { model, out });
  const { to, precision, onProgress } = parse('exportModel', schema, options);
  const [target, report = () => undefined] = [resolve(out), onProgress];
  if (to === 'gguf' && precision) throw noEffect('precision', 'on a GGUF adapter');
  if (to === 'hf' && isGgufFile(target)) {
    throw new PoloptError(
      'INVALID_OPTION',
      `${out} is the name of a GGUF file. Use \`to: gguf\`, or name a folder.`,
    );
  }
  checkFree(target);
  await tf.ready();
  return to === 'hf'
    ? toWholeModel(model, target, precision, report)
    : toGguf(model, target, report);
}
