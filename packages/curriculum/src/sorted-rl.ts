/** SortedRL (arXiv 2603.23414). The paper has prose, and this state machine is our reading of it. */
import { PoloptError } from '@polopt/core';
import { parse } from '@polopt/core/internal';
import { z } from 'zod';

import { largest, sum } from './numbers.js';

const index = z.int().nonnegative();

const schema = z.strictObject({
  /** b: the prompts of one update. Default 128. */
  batchSize: z.int().positive().default(128),
  /** n: how many batches of prompts are loaded at once. Default 4. */
  batchesPerLoad: z.int().positive().default(4),
  /** The responses to each prompt, which are trained on together. Default 1. */
  groupSize: z.int().positive().default(1),
  /** At an update, `onPolicy` discards unfinished groups' tokens and `partial` keeps them. Default `onPolicy`. */
  mode: z.enum(['onPolicy', 'partial']).default('onPolicy'),
});

const tokenFields = {
  tokens: z.array(index),
  logProbs: z.array(z.number()),
  finished: z.boolean(),
};
const groupSchema = z.object({
  /** The prompt's position in your stream of prompts, from 0. */
  prompt: index,
  /** Each token has the log-prob that it was sampled with, and the count of updates before it. */
  responses: z.array(z.object({ ...tokenFields, versions: z.array(index) })),
});
const stateSchema = z.object({
  /** Of this format, since you store it yourself. */
  version: z.literal(1, 'Expected 1. If a later polopt wrote it, upgrade polopt to open it'),
  /** How many prompts were loaded, and how many batches handed over. */
  loaded: index,
  updates: index,
  /** The groups that are loaded and not yet trained on. */
  pool: z.array(groupSchema),
});
const pieceSchema = z
  .object({ prompt: index, response: index, ...tokenFields })
  .refine((piece) => piece.tokens.length === piece.logProbs.length, 'Give one log-prob per token');

/** Options of {@link sortedRl}. */
export type SortedRlOptions = z.input<typeof schema>;
/** What a {@link SortedRlScheduler} remembers. */
export type SortedRlState = z.output<typeof stateSchema>;
/** A prompt and its responses so far. */
export type SortedRlGroup = z.output<typeof groupSchema>;
/** The tokens that one response has gained, and whether that ends it. */
export type SortedRlPiece = z.input<typeof pieceSchema>;

/** Says what an engine should generate and when to stop and train. No method changes its state. */
export type SortedRlScheduler = {
  /** Checks a state that was stored. */
  readonly schema: z.ZodType<SortedRlState>;
  /** The state before any prompt is loaded. */
  readonly initial: SortedRlState;
  /** Every unfinished response, with its tokens so far. An empty pool is loaded first. */
  submit(state: SortedRlState): {
    requests: { prompt: number; response: number; tokens: number[] }[];
    state: SortedRlState;
  };
  /** Appends what the engine has generated. `ready` says that it should stop: a batch has finished. */
  record(
    state: SortedRlState,
    pieces: readonly SortedRlPiece[],
  ): { ready: boolean; state: SortedRlState };
  /** Takes out every finished group for one update, shortest first by its longest response. */
  harvest(state: SortedRlState): { batch: SortedRlGroup[]; state: SortedRlState };
};

const isFinished = ({ responses }: SortedRlGroup): boolean =>
  responses.every(({ finished }) => finished);

const lengthOf = ({ responses }: SortedRlGroup): number =>
  largest(responses.map(({ tokens }) => tokens.length));

function append(state: SortedRlState, pieces: readonly SortedRlPiece[]): SortedRlState {
  const pool = state.pool.map((group) => ({ ...group, responses: [...group.responses] }));
  const groups = new Map(pool.map(({ prompt, responses }) => [prompt, responses]));
  for (const piece of parse('record', z.array(pieceSchema), pieces, 'INVALID_VALUE')) {
    const responses = groups.get(piece.prompt) ?? [];
    const earlier = responses[piece.response];
    if (!earlier || earlier.finished) {
      throw new PoloptError(
        'INVALID_VALUE',
        `record: response ${piece.response} to prompt ${piece.prompt} is not in progress. Record only what submit asks for.`,
      );
    }
    responses[piece.response] = {
      tokens: earlier.tokens.concat(piece.tokens),
      logProbs: earlier.logProbs.concat(piece.logProbs),
      versions: earlier.versions.concat(piece.tokens.map(() => state.updates)),
      finished: piece.finished,
    };
  }
  return { ...state, pool };
}

/**
 * SortedRL's length-aware scheduling, for an engine that can be interrupted. It loads several batches
 * of prompts, trains on whichever finish first, and loads no more until all are trained on.
 */
export function sortedRl(options: SortedRlOptions = {}): SortedRlScheduler {
  const { batchSize, batchesPerLoad, groupSize, mode } = parse('sortedRl', schema, options);
  const blank = (prompt: number): SortedRlGroup => ({
    prompt,
    responses: Array.from({ length: groupSize }, () => ({
      tokens: [],
      logProbs: [],
      versions: [],
      finished: false,
    })),
  });
  const load = ({ loaded, ...rest }: SortedRlState): SortedRlState => {
    const pool = Array.from({ length: batchesPerLoad * batchSize }, (_, i) => blank(loaded + i));
    return { ...rest, loaded: loaded + pool.length, pool };
  };
  const isReady = ({ pool }: SortedRlState): boolean =>
    pool.length > 0 && pool.filter(isFinished).length >= Math.min(batchSize, pool.length);

  return {
    schema: stateSchema,
    initial: { version: 1, loaded: 0, updates: 0, pool: [] },
    submit(given) {
      const state = given.pool.length > 0 ? given : load(given);
      const requests = state.pool.flatMap(({ prompt, responses }) =>
        responses.flatMap(({ tokens, finished }, response) =>
          finished ? [] : { prompt, response, tokens: [...tokens] },
        ),
      );
      return { requests, state };
    },
    record(given, pieces) {
      const state = append(given, pieces);
      return { ready: isReady(state), state };
    },
    harvest(state) {
      if (!isReady(state)) {
        throw new PoloptError(
          'INVALID_STATE',
          'harvest: no batch has finished. Go on generating until record says "ready".',
        );
      }
      const rest = state.pool.filter((group) => !isFinished(group));
      const pool = mode === 'partial' ? rest : rest.map(({ prompt }) => blank(prompt));
      return {
        batch: state.pool.filter(isFinished).sort((a, b) => lengthOf(a) - lengthOf(b)),
        state: { ...state, updates: state.updates + 1, pool },
      };
    },
  };
}

/**
 * The share of an engine's capacity that stood idle, from how many requests were `running` during each
 * interval. The formula is second-hand. With no time at all it is 0.
 */
export function bubbleRatio(
  intervals: readonly { readonly running: number; readonly duration: number }[],
  options: { readonly capacity: number },
): number {
  const optionsSchema = z.strictObject({ capacity: z.int().positive() });
  const { capacity } = parse('bubbleRatio', optionsSchema, options);
  const interval = z.object({ running: index.max(capacity), duration: z.number().nonnegative() });
  const checked = parse('bubbleRatio', z.array(interval), intervals, 'INVALID_VALUE');
  const idle = sum(checked.map(({ running, duration }) => (capacity - running) * duration));
  return idle === 0 ? 0 : idle / sum(checked.map(({ duration }) => capacity * duration));
}
