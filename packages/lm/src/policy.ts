import {
  type Algorithm,
  type Batch,
  type BatchKind,
  type ChatMessage,
  type Completion,
  type EncodedReply,
  type Policy,
  PoloptError,
  type Prompt,
  readMetrics,
  type Sampler,
  type SampleRequest,
  type SampleSettings,
  type Sequences,
  type TemplateOptions,
  type UpdateSettings,
  type WeightSource,
} from '@polopt/core';
import {
  attempt,
  checkSampling,
  checkUpdate,
  noiseWantedBy,
  noisyOutput,
  parse,
  type Precision,
  scoped,
  summaries,
  type Summary,
  tensorOf,
  type TokenLimits,
} from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { AdamW } from './training/adamw.js';
import { differentiate } from './training/backward.js';
import { usableLength } from './memory/batching.js';
import { Budget, copiesInTraining, withMemoryAdvice } from './memory/budget.js';
import type { ModelFiles } from './checkpoint/model-files.js';
import type { LazyTensor } from './checkpoint/safetensors.js';
import type { TrainingState, Tuning } from './checkpoint/training-state.js';
import { LearnedNoise } from './training/learned-noise.js';
import { at, entry, sum } from './lists.js';
import type { HeldWeights, Weights } from './model/architecture.js';
import type { Model } from './model/decoder.js';
import { diagonalMasks, type Lora, targetsOf } from './model/lora.js';
import { newValueHead } from './model/value-head.js';
import { sample } from './sampling/sampler.js';
import { score, type Scorer, type Scores, tracedScore } from './scoring.js';
import { readJointly, sideOutputs } from './side-sequences.js';
import { disposeAll } from './tensors.js';
import type { Tokenizer } from './text/tokenizer.js';

/** What a policy is made of. It takes over the tensors. */
export type PolicyParts = {
  /** A hub name or an absolute path. */
  readonly name: string;
  /** A model that was made, and not loaded, has none. */
  readonly source?: WeightSource;
  readonly files: ModelFiles;
  /** One that the active backend has kernels for. By default float32. */
  readonly precision?: Precision;
  readonly tokenizer: Tokenizer;
  /** In float32, unless there is an adapter. */
  readonly base: HeldWeights;
  /** Without one, all of `base` is trained. A `blank` one changes nothing yet. */
  readonly adapter?: { readonly lora: Lora; readonly weights: Weights; readonly blank: boolean };
};

const summaryNames = Object.keys(summaries) as Summary[];
const outputNames = ['entropies', 'values', 'refKl', 'oldKl', ...summaryNames, ...sideOutputs];

const scoreSettings = z.object({
  temperature: z.number().positive(),
  reference: z.boolean().optional(),
  outputs: z.array(z.enum(outputNames)).default([]),
});

/** The gradients of those of `variables` that have one, under their keys. */
const byKey = (variables: ReadonlyMap<string, tf.Variable>, grads: tf.NamedTensorMap): Weights =>
  new Map(
    [...variables].flatMap(([key, { name }]) => {
      const gradient = grads[name];
      return gradient ? [[key, gradient] as const] : [];
    }),
  );

const bytesOf = (weights: HeldWeights): number =>
  sum([...weights.values()].map((weight) => 4 * tensorOf(weight).size));

const noRoomToUpdate = (error: unknown): unknown =>
  withMemoryAdvice(
    error,
    'for the optimiser',
    'Train an adapter rather than `lora: false`, lower `lora.rank`, or use a smaller model.',
  );

/** How the model of these parts is tuned. */
export const tuningOf = ({ files: { architecture }, adapter }: PolicyParts): Tuning => ({
  architecture: architecture.family.name,
  tuning: adapter ? 'lora' : 'full',
  ...(adapter && {
    rank: adapter.lora.rank,
    alpha: adapter.lora.alpha,
    targets: targetsOf(architecture, adapter.lora.modules).join(),
  }),
});

/** Samples, scores and trains a decoder. It touches no files, so it runs in browsers too. */
export class DecoderPolicy implements Omit<Policy, 'save' | 'load'> {
  readonly description: Policy['description'];
  readonly source: Policy['source'];
  readonly outputs: readonly string[] = [...outputNames, noisyOutput];
  readonly maxLength: number;
  readonly samplerMatchesScore = true;
  readonly precision: Precision;
  /** The ids that end a response. */
  readonly endTokens: readonly number[];

  private readonly tokenLimits: TokenLimits;
  private readonly frozen: HeldWeights;
  protected readonly trained: ReadonlyMap<string, tf.Variable>;
  /** What stands in for `trained` in the reference policy. With none, the adapter is off. */
  private reference: Weights = new Map();
  /** The trained weights at the last two calls of `snapshot`, newest first. */
  private snapshots: Weights[] = [];
  private readonly valueHead: ReadonlyMap<string, tf.Variable>;
  /** All that the optimiser changes: `trained` and `valueHead`. */
  protected readonly variables: ReadonlyMap<string, tf.Variable>;
  private readonly optimizer: AdamW;
  private readonly budget: Budget;
  /** Made when an algorithm first asks for it. Only `accumulate` adds it to the model. */
  private noise: LearnedNoise | undefined;
  private disposed = false;

  constructor(
    protected readonly parts: PolicyParts,
    /** The most bytes that there can be room for, where that is known. */
    capacity = Infinity,
  ) {
    const { name, files, tokenizer, base, adapter } = parts;
    const { architecture } = files;
    this.maxLength = usableLength(architecture);
    this.tokenLimits = { vocabularySize: architecture.vocabularySize, maxLength: this.maxLength };
    this.endTokens = tokenizer.endTokens;
    this.description = { model: name, ...tuningOf(parts), ...tokenizer.description };
    this.source = parts.source;
    this.precision = parts.precision ?? 'float32';

    const start = adapter?.weights ?? (base as Weights);
    this.frozen = new Map(adapter ? [...base, ...diagonalMasks(architecture, adapter.lora)] : []);
    this.trained = new Map([...start].map(([key, weight]) => [key, tf.variable(weight)]));
    this.valueHead = newValueHead(architecture);
    this.variables = new Map([...this.trained, ...this.valueHead]);
    this.optimizer = new AdamW(this.variables);
    const copies = copiesInTraining[adapter ? 'adapter' : 'full'];
    this.budget = new Budget(bytesOf(this.frozen) + copies * bytesOf(this.trained), capacity);
    if (adapter?.blank) disposeAll(start);
    else this.reference = start;
  }

  /** The decoder that is trained, or the one with other weights in place of the trained ones. */
  model(weights: Weights = this.trained): Model {
    this.checkAlive();
    const { files, adapter } = this.parts;
    return {
      architecture: files.architecture,
      weights: new Map([...this.frozen, ...weights]),
      adapterScale: adapter ? adapter.lora.alpha / adapter.lora.rank : 0,
      precision: this.precision,
    };
  }

  encode(prompt: Prompt, options?: TemplateOptions): number[] {
    return this.parts.tokenizer.encode(prompt, options);
  }

  encodeTurn(
    response: readonly number[],
    message: ChatMessage,
    options?: TemplateOptions,
  ): number[] {
    return this.parts.tokenizer.encodeTurn(response, message, options);
  }

  encodeReply(prompt: Prompt, reply: Prompt, options?: TemplateOptions): EncodedReply {
    return this.parts.tokenizer.encodeReply(prompt, reply, options);
  }

  decode(tokens: readonly number[]): string {
    return this.parts.tokenizer.decode(tokens);
  }

  async sample(
    requests: readonly SampleRequest[],
    settings: SampleSettings,
  ): Promise<Completion[]> {
    // A card repeats a step on the same buffers, which an update would otherwise take away.
    return scoped(async (own) => own(await this.sampler()).sample(requests, settings));
  }

  sampler(): Promise<Sampler> {
    this.checkAlive();
    const weights = this.copyOfTrained();
    return Promise.resolve({
      sample: (requests, settings) => this.sampleWith(weights, requests, settings),
      dispose: () => disposeAll(weights),
    });
  }

  private async sampleWith(
    weights: Weights,
    requests: readonly SampleRequest[],
    settings: SampleSettings,
  ): Promise<Completion[]> {
    const model = this.model(weights);
    const checked = checkSampling(this.tokenLimits, requests, settings);
    return this.budget.fit('in sampling', (limits) =>
      sample(model, requests, checked, this.parts.tokenizer, limits),
    );
  }

  async score(sequences: Sequences, settings: Parameters<Policy['score']>[1]): Promise<Scores> {
    const { temperature, reference, outputs } = parse('score', scoreSettings, settings);
    const model = this.model(reference ? this.reference : this.trained);
    const batch = await readJointly('score', this.tokenLimits, sequences, outputs);
    const scorer = { model, temperature, ...this.partsFor(outputs) };
    return this.budget.fit('in scoring', (limits) => score({ ...scorer, limits }, batch));
  }

  snapshot(): void {
    this.checkAlive();
    this.snapshots.unshift(this.copyOfTrained());
    this.snapshots.splice(2).forEach(disposeAll);
  }

  async accumulate(
    algorithm: Algorithm<string, string>,
    microBatches: readonly Batch<Sequences>[],
    settings: Parameters<Policy['accumulate']>[2],
  ): Promise<Record<string, number>> {
    const { temperature } = parse('accumulate', scoreSettings, settings);
    const model = this.model();
    const noise = this.noiseFor(algorithm);
    const result = await this.budget.fit('in a backward pass', (limits) =>
      differentiate(algorithm, microBatches, {
        architecture: model.architecture,
        tokenLimits: this.tokenLimits,
        variables: [...this.variables.values(), ...(noise?.variables.values() ?? [])],
        limits,
        score: ({ kind }, sequences, trace) => {
          const scorer = { model, temperature, limits, ...this.partsFor(algorithm.outputs, kind) };
          const scores = tracedScore({ ...scorer, noise: noise?.draw() }, sequences, trace);
          return noise ? { ...scores, [noisyOutput]: scores.logProbs } : scores;
        },
      }),
    );
    return scoped(async (own) => {
      const { grads, value, metrics } = own(result);
      await attempt(() => {
        this.optimizer.accumulate(byKey(this.variables, grads));
        noise?.optimizer.accumulate(byKey(noise.variables, grads));
      });
      const figures = { ...(await readMetrics(metrics)), ...(await noise?.metrics()) };
      return { ...figures, loss: at(await value.data(), 0) };
    }).catch((error: unknown) => {
      this.optimizer.dropGradient();
      noise?.optimizer.dropGradient();
      throw noRoomToUpdate(error);
    });
  }

  async step(settings: UpdateSettings): Promise<{ gradNorm: number }> {
    this.checkAlive();
    const update = checkUpdate(settings);
    try {
      const gradNorm = await this.optimizer.step(update);
      await this.noise?.step(update, gradNorm);
      return { gradNorm };
    } catch (error) {
      // Some weights may have been replaced and others lost, and none must be saved so.
      this.dispose();
      throw noRoomToUpdate(error);
    }
  }

  /** Makes the current weights the reference, and clears the optimiser, as after a warm-up. */
  resetReference(): void {
    this.checkAlive();
    disposeAll(this.reference);
    this.reference = this.copyOfTrained();
    this.optimizer.reset();
    this.noise?.optimizer.reset();
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.noise?.dispose();
    this.optimizer.reset();
    [this.frozen, this.variables, this.reference, ...this.snapshots].forEach(disposeAll);
  }

  /** All that training has changed. The tensors stay the policy's. */
  protected get state(): TrainingState<LazyTensor> {
    return {
      weights: this.variables,
      reference: this.reference,
      snapshot: this.snapshots[0] ?? new Map(),
      optimizer: this.optimizer.state,
      noise: this.noise?.state,
    };
  }

  /** Goes on from an earlier state, whose tensors it takes over. */
  protected restore(state: TrainingState): void {
    for (const [key, variable] of this.variables) variable.assign(entry(state.weights, key));
    [state.weights, this.reference, ...this.snapshots].forEach(disposeAll);
    this.reference = state.reference;
    this.snapshots = state.snapshot.size > 0 ? [state.snapshot] : [];
    this.optimizer.reset(state.optimizer);
    const { noise } = state;
    this.noise?.dispose();
    this.noise = noise && new LearnedNoise(noise.logScales, noise.draws, noise.optimizer);
  }

  /** A clone shares its data until the variable is next assigned. */
  private copyOfTrained(): Weights {
    return new Map([...this.trained].map(([key, weight]) => [key, tf.clone(weight)]));
  }

  /** The noise that an algorithm trains under, if it asks for any. */
  private noiseFor(algorithm: Algorithm<string, string>): LearnedNoise | undefined {
    const wanted = noiseWantedBy(algorithm);
    if (!wanted) return undefined;
    this.noise ??= LearnedNoise.startingAt(wanted.scale, this.parts.files.architecture);
    this.noise.learningRate = wanted.learningRate;
    return this.noise;
  }

  /** What a scorer needs besides the model, to give these outputs on a batch of this kind. */
  private partsFor(
    outputs: readonly string[],
    kind: BatchKind = 'fresh',
  ): Pick<Scorer, 'valueHead' | 'reference' | 'old' | 'summaries'> {
    const old = this.snapshots[kind === 'replay' ? 1 : 0];
    if (outputs.includes('oldKl') && !old) {
      throw new PoloptError(
        'INVALID_STATE',
        '"oldKl" is measured from the weights that sampled the batch. Call policy.snapshot() once for each rollout batch, before its first update.',
      );
    }
    return {
      ...(outputs.includes('values') && { valueHead: this.valueHead }),
      ...(outputs.includes('refKl') && { reference: this.model(this.reference) }),
      ...(outputs.includes('oldKl') && { old: this.model(old) }),
      summaries: summaryNames.filter((name) => outputs.includes(name)),
    };
  }

  protected checkAlive(): void {
    if (this.disposed) {
      throw new PoloptError('INVALID_STATE', 'This policy is disposed. Load another one.');
    }
  }
}
