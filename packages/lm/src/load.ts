import { PoloptError } from '@polopt/core';
import {
  callable,
  hasKernel,
  parse,
  type Precision,
  precisions,
  scoped,
  show,
  type TokenLimits,
} from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { copiesInTraining, withMemoryAdvice } from './memory/budget.js';
import { checkCapacity } from './memory/capacity.js';
import type { Part } from './checkpoint/hub.js';
import { locateBase, type Located, locateModel, wholeModelIn } from './checkpoint/locate.js';
import type { ModelFiles } from './checkpoint/model-files.js';
import { readModelFiles, underAdapter } from './checkpoint/model-folder.js';
import type { Report } from './hub/cache.js';
import { readAdapter } from './checkpoint/peft.js';
import { checkBase, sourceOf } from './checkpoint/provenance.js';
import { findWeights } from './checkpoint/weights.js';
import type { Architecture } from './model/architecture.js';
import { findModules, type Lora, mergeAdapter, newAdapter, targetsOf } from './model/lora.js';
import type { PolicyParts } from './policy.js';
import { type LocalPolicy, StorablePolicy } from './storable-policy.js';
import { type PromptOptions, promptOptions, Tokenizer } from './text/tokenizer.js';

/** The shape of a LoRA adapter. */
export type LoraOptions = {
  /** Default 8. */
  readonly rank?: number | undefined;
  /** The update is scaled by `alpha / rank`. Default 16. */
  readonly alpha?: number | undefined;
  /** Module names as PEFT takes them, such as `q_proj`. By default all linear layers of the blocks. */
  readonly targets?: readonly string[] | undefined;
};

/** Options of {@link loadPolicy}. */
export type LoadPolicyOptions = PromptOptions & {
  /** `false` trains every weight. By default a LoRA adapter is trained. */
  readonly lora?: false | LoraOptions | undefined;
  /**
   * The folder or hub name of a PEFT adapter to start from. It brings its own rank, alpha and
   * targets; with `lora: false` it is merged into the weights.
   */
  readonly adapter?: string | undefined;
  /**
   * `bf16` rounds both sides of the model's large products to bfloat16, and sums in float32. It needs
   * the native backend on a CPU with AMX or AVX-512 BF16. Anywhere else `onProgress` is told so, or
   * the process warned, and the model runs in `float32`, the default.
   */
  readonly precision?: 'float32' | 'bf16' | undefined;
  /** Seeds a new adapter. Default 0. */
  readonly seed?: number | undefined;
  /** Gets a line of text now and then during a download. */
  readonly onProgress?: ((line: string) => void) | undefined;
};

const loraOptions = z.strictObject({
  rank: z.int().positive().max(4096).optional(),
  alpha: z.number().positive().optional(),
  targets: z.array(z.string()).min(1).optional(),
});
const loadOptions = z.strictObject({
  ...promptOptions.shape,
  lora: z.unknown().optional(),
  adapter: z.string().min(1).optional(),
  precision: z.enum(precisions).default('float32'),
  seed: z.int().nonnegative().default(0),
  onProgress: callable<Report>().optional(),
});

/** `paired` says that the caller named both. */
type Found = { base: Located; adapter?: Located; paired?: boolean };

/** The base model and the adapter, if any, that the arguments of `loadPolicy` name. */
async function locate(
  model: string,
  adapter: string | undefined,
  report: Report,
  part?: Part,
): Promise<Found> {
  const named = await locateModel(model, report, part);
  if (!adapter) {
    return named.isAdapter
      ? { base: await locateBase(named, report, part), adapter: named }
      : { base: named };
  }
  const base = wholeModelIn(named);
  if (base) return { base, adapter: await locateModel(adapter, report), paired: true };
  throw new PoloptError(
    'INVALID_OPTION',
    `loadPolicy: "${model}" is an adapter already. Name its base model, or leave out "adapter".`,
  );
}

async function filesOf({ base, adapter }: Found, anyFamily?: boolean): Promise<ModelFiles> {
  const files = await readModelFiles(base.folder, anyFamily);
  return adapter ? underAdapter(files, adapter.folder) : files;
}

/** A model's tokenizer and limits, for which no weights of a base are fetched. It may be of any family. */
export async function loadTokenizer(
  model: string,
  options: PromptOptions,
  report: Report,
): Promise<{ tokenizer: Tokenizer; limits: TokenLimits }> {
  const files = await filesOf(await locate(model, undefined, report, 'text files'), true);
  return { tokenizer: new Tokenizer(files, options), limits: files.limits };
}

/** Throws if `wanted` sets something that a loaded adapter has otherwise. */
function checkAgreement(architecture: Architecture, wanted: LoraOptions, loaded: Lora): void {
  const named = (modules: ReadonlySet<string>): string => targetsOf(architecture, modules).join();
  const targets = wanted.targets && named(findModules(architecture, wanted.targets));
  const settings = [
    ['rank', wanted.rank, loaded.rank],
    ['alpha', wanted.alpha, loaded.alpha],
    ['targets', targets, named(loaded.modules)],
  ] as const;
  for (const [setting, asked, found] of settings) {
    if (asked === undefined || asked === found) continue;
    throw new PoloptError(
      'INVALID_OPTION',
      `loadPolicy: "lora.${setting}" is ${show(asked)}, but the adapter's is ${show(found)}. Leave it out.`,
    );
  }
}

async function startingAdapter(
  architecture: Architecture,
  folder: string | undefined,
  wanted: LoraOptions | false,
  seed: number,
): Promise<PolicyParts['adapter']> {
  if (folder !== undefined) return { ...(await readAdapter(folder, architecture)), blank: false };
  if (!wanted) return undefined;
  const { rank = 8, alpha = 16, targets } = wanted;
  const lora = { rank, alpha, modules: findModules(architecture, targets) };
  return { lora, weights: newAdapter(architecture, lora, seed), blank: true };
}

/** The precision that was asked for, if the active backend has it. */
function available(precision: Precision, warn: Report): Precision {
  if (precision === 'float32' || hasKernel('roundedProduct')) return precision;
  const lack =
    tf.getBackend() === 'tensorflow' && hasKernel('product')
      ? 'this processor has neither AMX nor AVX-512 BF16'
      : "it needs the tensorflow backend on a CPU, with polopt's kernels";
  warn(`Computing in float32 and not in bf16, because ${lack}.`);
  return 'float32';
}

/**
 * Loads a model for sampling and training, on the active backend. It may be a Gemma 3, GPT-2, Granite,
 * Llama, Mistral, OLMo 2, Phi-3, Phi-4, Qwen2, Qwen3 or SmolLM3.
 *
 * `model` is a Hugging Face hub name, or the folder of a model, a run or a checkpoint. If it holds
 * an adapter, that is loaded on top of its base model. The reference policy is the model as it is loaded.
 *
 * @example
 * ```ts
 * const policy = await loadPolicy('HuggingFaceTB/SmolLM2-135M-Instruct', { lora: { rank: 16 } });
 * const requests = [{ prompt: policy.encode('Name a colour.'), seed: 1 }];
 * const completions = await policy.sample(requests, { maxNewTokens: 16, temperature: 1 });
 * console.log(completions.map(({ tokens }) => policy.decode(tokens)));
 * policy.dispose();
 * ```
 */
export function loadPolicy(model: string, options: LoadPolicyOptions = {}): Promise<LocalPolicy> {
  return load(model, options, false);
}

/** {@link loadPolicy}, which also refuses at once a model that there is no room to train. */
export const loadForTraining = (model: string, options: LoadPolicyOptions): Promise<LocalPolicy> =>
  load(model, options, true);

async function load(
  model: string,
  options: LoadPolicyOptions,
  willTrain: boolean,
): Promise<LocalPolicy> {
  parse("loadPolicy's model", z.string().min(1), model);
  const { lora = {}, seed, ...rest } = parse('loadPolicy', loadOptions, options);
  const wanted = lora !== false && parse("loadPolicy's lora", loraOptions, lora);
  const report = rest.onProgress ?? ((): void => undefined);
  const found = await locate(model, rest.adapter, report);

  const { name } = found.base;
  const files = await filesOf(found);
  const { architecture } = files;
  await tf.ready();
  const precision = available(
    rest.precision,
    rest.onProgress ?? ((line) => process.emitWarning(line)),
  );
  const common = { name, files, precision, tokenizer: new Tokenizer(files, rest) };
  const stored = await findWeights(found.base.weights, architecture, { frozen: wanted !== false });
  if (willTrain && !wanted) {
    const bytes = copiesInTraining.full * stored.bytes;
    checkCapacity(`Training every weight of ${name}`, bytes, ['leave out `lora: false`']);
  }
  checkCapacity(`Loading ${name}`, stored.bytes);
  const source = await sourceOf(found.base);
  if (found.adapter) {
    await checkBase(found.adapter.weights, name, source, found.paired ? report : undefined);
  }
  const weights = await scoped(async (own) => {
    const base = await stored.read().then(own, (error: unknown) => {
      const advice = 'Use a smaller model, or free some memory.';
      throw withMemoryAdvice(error, `while ${name} was loading`, advice);
    });
    const adapter = own(await startingAdapter(architecture, found.adapter?.weights, wanted, seed));
    if (adapter && wanted) {
      checkAgreement(architecture, wanted, adapter.lora);
      return { base, adapter };
    }
    // No weight was frozen, so all are float32.
    if (adapter) mergeAdapter(architecture, base as Map<string, tf.Tensor>, adapter);
    return { base };
  });
  const ofAdapter = found.adapter && { adapter: (await sourceOf(found.adapter, true)).sha256 };
  return new StorablePolicy({ ...common, ...weights, source: { ...source, ...ofAdapter } });
}
