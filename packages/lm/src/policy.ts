import {
  type Algorithm,
  type Batch,
  type Completion,
  gradients,
  type Policy,
  PoloptError,
  type Prompt,
  readMetrics,
  type SampleRequest,
  type SampleSettings,
  type Sequences,
  type TokenScores,
  type UpdateSettings,
} from '@polopt/core';
import { parse } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';

import { AdamW } from './adamw.js';
import type { ModelFiles } from './checkpoint/model-files.js';
import { adapterConfigFile, writeAdapter } from './checkpoint/peft.js';
import { writeSafetensors } from './checkpoint/safetensors.js';
import { readTrainingState, type Tuning, writeTrainingState } from './checkpoint/training-state.js';
import { exportWeights, singleFile } from './checkpoint/weights.js';
import { checkTokens, readSequences } from './inputs.js';
import { at, entry } from './lists.js';
import type { Weights } from './model/architecture.js';
import type { Model } from './model/decoder.js';
import { Trace } from './model/layer.js';
import { diagonalMasks, type Lora, targetsOf } from './model/lora.js';
import { sample } from './sampler.js';
import { score, tracedScore } from './scoring.js';
import { disposeAll } from './tensors.js';
import type { Tokenizer } from './tokenizer.js';

/** A {@link Policy} whose model runs in this process, on the active TensorFlow.js backend. */
export interface LocalPolicy extends Policy {
  /**
   * Writes the trained model into `folder`, which is made if need be: a PEFT adapter that names its
   * base model, or after full fine-tuning a Hugging Face folder with its tokenizer. `loadPolicy`
   * opens either.
   */
  exportModel(folder: string): Promise<void>;
}

/** What a policy is made of. It takes over the tensors. */
export type PolicyParts = {
  /** A hub name or an absolute path. */
  readonly name: string;
  readonly files: ModelFiles;
  readonly tokenizer: Tokenizer;
  readonly base: Weights;
  /** Without one, all of `base` is trained. A `blank` one changes nothing yet. */
  readonly adapter?: { readonly lora: Lora; readonly weights: Weights; readonly blank: boolean };
};

const sampleSettings = z.object({
  maxNewTokens: z.int().positive(),
  temperature: z.number().nonnegative(),
});
const sampleRequests = z.array(z.object({ prompt: z.array(z.any()), seed: z.int().nonnegative() }));
const scoreSettings = z.object({
  temperature: z.number().positive(),
  reference: z.boolean().optional(),
});
const beta = z.number().nonnegative().lt(1);
const updateSettings = z.object({
  learningRate: z.number().nonnegative(),
  betas: z.tuple([beta, beta]),
  epsilon: z.number().positive(),
  weightDecay: z.number().nonnegative(),
  maxGradNorm: z.number().positive().or(z.literal(Infinity)),
});

/** The {@link LocalPolicy} of a decoder. */
export class DecoderPolicy implements LocalPolicy {
  readonly description: Policy['description'];
  readonly outputs: readonly string[] = ['entropies'];
  readonly maxLength: number;
  readonly samplerMatchesScore = true;
  /** The ids that end a response. */
  readonly endTokens: readonly number[];

  private readonly tuning: Tuning;
  private readonly frozen: Weights;
  private readonly trained: ReadonlyMap<string, tf.Variable>;
  /** What stands in for `trained` in the reference policy. With none, the adapter is off. */
  private reference: Weights = new Map();
  private readonly optimizer: AdamW;
  private disposed = false;

  constructor(private readonly parts: PolicyParts) {
    const { name, files, tokenizer, base, adapter } = parts;
    const { architecture } = files;
    this.maxLength = architecture.maxLength;
    this.endTokens = tokenizer.endTokens;
    this.tuning = {
      architecture: architecture.family,
      tuning: adapter ? 'lora' : 'full',
      ...(adapter && {
        rank: adapter.lora.rank,
        alpha: adapter.lora.alpha,
        targets: targetsOf(architecture, adapter.lora.modules).join(),
      }),
    };
    this.description = { model: name, ...this.tuning };

    const start = adapter?.weights ?? base;
    this.frozen = new Map(adapter ? [...base, ...diagonalMasks(architecture, adapter.lora)] : []);
    this.trained = new Map([...start].map(([key, weight]) => [key, tf.variable(weight)]));
    this.optimizer = new AdamW(this.trained);
    if (adapter?.blank) disposeAll(start);
    else this.reference = start;
  }

  /** The decoder that is trained, or the one that it started from. */
  model(reference = false): Model {
    this.checkAlive();
    const { files, adapter } = this.parts;
    return {
      architecture: files.architecture,
      weights: new Map([...this.frozen, ...(reference ? this.reference : this.trained)]),
      adapterScale: adapter ? adapter.lora.alpha / adapter.lora.rank : 0,
    };
  }

  encode(prompt: Prompt): number[] {
    return this.parts.tokenizer.encode(prompt);
  }

  decode(tokens: readonly number[]): string {
    return this.parts.tokenizer.decode(tokens);
  }

  async sample(
    requests: readonly SampleRequest[],
    settings: SampleSettings,
  ): Promise<Completion[]> {
    const model = this.model();
    parse('sample', sampleRequests, requests, 'INVALID_VALUE').forEach((request, index) =>
      checkTokens(`sample: request ${index}`, model.architecture, request, 1),
    );
    return sample(model, requests, parse('sample', sampleSettings, settings), this.endTokens);
  }

  async score(
    sequences: Sequences,
    settings: Parameters<Policy['score']>[1],
  ): Promise<TokenScores> {
    const { temperature, reference } = parse('score', scoreSettings, settings);
    const model = this.model(reference);
    return score(model, await readSequences('score', model.architecture, sequences), temperature);
  }

  async accumulate(
    algorithm: Algorithm<string, string>,
    microBatches: readonly Batch<Sequences>[],
    settings: Parameters<Policy['accumulate']>[2],
  ): Promise<Record<string, number>> {
    const { temperature } = parse('accumulate', scoreSettings, settings);
    const model = this.model();
    const batches = await Promise.all(
      microBatches.map((micro) => readSequences('accumulate', model.architecture, micro)),
    );
    await setImmediate();

    const trace = new Trace(true);
    let result: ReturnType<typeof gradients> | undefined;
    try {
      result = gradients(
        algorithm,
        microBatches,
        (micro) => {
          // The last micro-batch's backward pass is over.
          trace.dispose();
          return tracedScore(model, at(batches, microBatches.indexOf(micro)), temperature, trace);
        },
        { variables: [...this.trained.values()] },
      );
      trace.dispose();
      const { grads, value, metrics } = result;
      const found = [...this.trained].flatMap(([key, { name }]) => {
        const gradient = grads[name];
        return gradient ? [[key, gradient] as const] : [];
      });
      this.optimizer.accumulate(new Map(found));
      return { ...(await readMetrics(metrics)), loss: at(await value.data(), 0) };
    } finally {
      trace.dispose();
      tf.dispose(result);
    }
  }

  async step(settings: UpdateSettings): Promise<{ gradNorm: number }> {
    this.checkAlive();
    return { gradNorm: await this.optimizer.step(parse('step', updateSettings, settings)) };
  }

  /** Makes the current weights the reference, and clears the optimiser, as after a warm-up. */
  resetReference(): void {
    this.checkAlive();
    disposeAll(this.reference);
    // A clone shares its data until the variable is next assigned.
    this.reference = new Map([...this.trained].map(([key, weight]) => [key, tf.clone(weight)]));
    this.optimizer.reset();
  }

  async save(folder: string): Promise<void> {
    this.checkAlive();
    await writeTrainingState(folder, this.tuning, {
      weights: this.trained,
      reference: this.reference,
      optimizer: this.optimizer.state,
    });
  }

  async load(folder: string): Promise<void> {
    this.checkAlive();
    const state = await readTrainingState(folder, this.tuning, this.trained);
    for (const [key, variable] of this.trained) variable.assign(entry(state.weights, key));
    disposeAll(state.weights);
    disposeAll(this.reference);
    this.reference = state.reference;
    this.optimizer.reset(state.optimizer);
  }

  async exportModel(folder: string): Promise<void> {
    this.checkAlive();
    const { name, files, adapter } = this.parts;
    const otherKind = adapter ? 'config.json' : adapterConfigFile;
    if (existsSync(join(folder, otherKind))) {
      throw new PoloptError(
        'INVALID_OPTION',
        `exportModel: ${folder} has a ${otherKind}, and a model and an adapter cannot share a folder. Choose another.`,
      );
    }
    await mkdir(folder, { recursive: true });
    if (adapter) return writeAdapter(folder, name, files.architecture, adapter.lora, this.trained);
    await writeSafetensors(
      join(folder, singleFile),
      exportWeights(files.architecture, this.trained),
    );
    await files.write(folder);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.optimizer.reset();
    for (const tensors of [this.frozen, this.trained, this.reference]) disposeAll(tensors);
  }

  private checkAlive(): void {
    if (this.disposed) {
      throw new PoloptError('INVALID_STATE', 'This policy is disposed. Load another one.');
    }
  }
}
