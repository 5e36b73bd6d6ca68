/** Draws completions, a token at a time, from cached keys and values. */
import {
  type Completion,
  PoloptError,
  type SampleRequest,
  type SampleSettings,
  sampleTokens,
} from '@polopt/core';
import { deriveSeed, product, scoreTokens } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { setImmediate } from 'node:timers/promises';

import {
  largestActivation,
  maxActivation,
  type PassSize,
  promptTree,
  splitIntoPasses,
  usableLength,
} from './batching.js';
import { at, largest, range } from './lists.js';
import type { Architecture } from './model/architecture.js';
import { type Cache, hiddenStates, type Model, newCache, outputWeights } from './model/decoder.js';
import type { Tier } from './model/packing.js';

/** A completion in the making. */
type Draft = SampleRequest & {
  readonly limit: number;
  readonly tokens: number[];
  readonly logProbs: number[];
  readonly entropies: number[];
  ended: boolean;
};

/** The most values in the cache, 512 MB. */
const maxCached = 2 ** 27;

function fitsInMemory(architecture: Architecture, size: PassSize): boolean {
  const { layers, keyHeads, headWidth, vocabularySize } = architecture;
  const tokens = size.prompts * size.promptLength + size.rows * size.responseLength;
  return (
    tokens * layers * 2 * keyHeads * headWidth <= maxCached &&
    size.rows * vocabularySize <= maxActivation / 2 &&
    largestActivation(architecture, { ...size, responseLength: 1 }) <= maxActivation
  );
}

const isOpen = (draft: Draft | undefined): draft is Draft =>
  draft !== undefined && !draft.ended && draft.tokens.length < draft.limit;

/** The drafts that decode in step, with their cache. */
class Wave {
  private readonly cache: Cache;
  private prefix: Tier;
  private prompts: Tier;
  private slots: readonly (Draft | undefined)[];
  private position = 0;

  constructor(
    private readonly model: Model,
    drafts: readonly Draft[],
  ) {
    const { context, slots } = promptTree(drafts);
    [this.prefix, this.prompts] = context;
    this.slots = slots;
    this.cache = newCache(model.architecture, largest(drafts.map(({ limit }) => limit)) - 1);
  }

  get open(): Draft[] {
    return this.slots.filter(isOpen);
  }

  /** The logits of the next token of each open draft. The first call also reads the prompts. */
  nextLogits(): tf.Tensor {
    this.compact();
    const cached = this.position++;
    const responses = this.slots.map((draft) => ({
      cached,
      tokens: isOpen(draft) ? (cached === 0 ? draft.prompt : draft.tokens).slice(-1) : [],
    }));
    const all = hiddenStates(this.model, [this.prefix, this.prompts, responses], this.cache);
    const asCached = (tier: Tier): Tier =>
      tier.map((row) => ({ cached: row.cached + row.tokens.length, tokens: [] }));
    [this.prefix, this.prompts] = [asCached(this.prefix), asCached(this.prompts)];
    const hidden = tf.slice(all, at(all.shape, 0) - this.open.length);
    return product(hidden, outputWeights(this.model), { transposeB: true });
  }

  /** Closed drafts leave the matrix products at once, and the cache when that frees a quarter of it. */
  private compact(): void {
    const width = this.slots.length / this.prompts.length;
    const groups = range(this.prompts.length)
      .map((prompt) => {
        const own = range(width).map((slot) => prompt * width + slot);
        const open = own.filter((slot) => isOpen(this.slots[slot]));
        return { prompt, open, closed: own.filter((slot) => !isOpen(this.slots[slot])) };
      })
      .filter(({ open }) => open.length > 0);
    const narrower = largest(groups.map(({ open }) => open.length));
    if (groups.length * narrower > 0.75 * this.slots.length) return;

    const prompts = groups.map(({ prompt }) => prompt);
    const slots = groups.flatMap(({ open, closed }) => [...open, ...closed].slice(0, narrower));
    this.prompts = prompts.map((prompt) => at(this.prompts, prompt));
    this.slots = slots.map((slot) => this.slots[slot]);
    this.cache.selectRows(1, prompts, largest(this.prompts.map(({ cached }) => cached)));
    this.cache.selectRows(2, slots, this.position);
  }

  dispose(): void {
    this.cache.dispose();
  }
}

/** Appends one token to each open draft. */
async function extend(wave: Wave, temperature: number, ends: readonly number[]): Promise<void> {
  const drafts = wave.open;
  const results = tf.tidy(() => {
    const raw = wave.nextLogits();
    const logits = temperature === 0 || temperature === 1 ? raw : tf.div(raw, temperature);
    const seed = drafts.map((draft) => deriveSeed(draft.seed, draft.tokens.length));
    const tokens = sampleTokens({ logits }, { seed, temperature: temperature === 0 ? 0 : 1 });
    // A row of NaN can yield any index, and the native kernel throws on one outside the vocabulary.
    const known = tf.clipByValue(tf.cast(tokens, 'float32'), 0, at(logits.shape, 1) - 1);
    const [logProbs, entropies] = scoreTokens(logits, tf.cast(known, 'int32'), true);
    return tf.stack([known, logProbs, entropies], 1);
  });
  const rows = (await results.array().finally(() => results.dispose())) as number[][];
  drafts.forEach((draft, row) => {
    const [token, logProb, entropy] = at(rows, row) as [number, number, number];
    if (!Number.isFinite(logProb)) {
      throw new PoloptError(
        'NON_FINITE',
        "sample: the model's logits are not finite, so its weights have diverged or are damaged. Lower the learning rate, or load them again.",
      );
    }
    draft.tokens.push(token);
    draft.logProbs.push(logProb);
    draft.entropies.push(entropy);
    draft.ended = ends.includes(token);
  });
}

/** One completion per request. Each stops at one of `ends`, at the limit or at the model's length. */
export async function sample(
  model: Model,
  requests: readonly SampleRequest[],
  { maxNewTokens, temperature }: SampleSettings,
  ends: readonly number[],
): Promise<Completion[]> {
  const { architecture } = model;
  const drafts = requests.map(({ prompt, seed }): Draft => ({
    prompt,
    seed,
    limit: Math.min(maxNewTokens, usableLength(architecture) - prompt.length),
    tokens: [],
    logProbs: [],
    entropies: [],
    ended: false,
  }));
  const fits = (size: PassSize): boolean => fitsInMemory(architecture, size);
  for (const members of splitIntoPasses(drafts, ({ limit }) => limit, fits)) {
    const wave = new Wave(model, members);
    try {
      while (wave.open.length > 0) {
        await extend(wave, temperature, ends);
        await setImmediate();
      }
    } finally {
      wave.dispose();
    }
  }
  return drafts.map(({ tokens, logProbs, entropies, ended }) => ({
    tokens,
    logProbs,
    entropies,
    truncated: !ended,
  }));
}
