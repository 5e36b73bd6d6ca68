import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { checkShapes, checkTensor, sizeOf } from './checks.js';
import { type Chunk, cooled, logitsOf, scaleRows, throughHead } from './ops/head.js';
import { tunedOr } from './ops/kernels.js';
import { rowsThatFit } from './ops/limits.js';
import { product } from './ops/product.js';
import { chunksOf, toFloat, zeroMasked } from './ops/safe.js';
import { entropyGradient, logProbGradient, scoreTokens } from './ops/score-tokens.js';
import { isRecording, withGradient, withoutGradient } from './ops/tape.js';
import { parse } from './options.js';

/** Log-probs of given tokens and the entropies, in nats, of the distributions behind them. */
export type TokenScores = { logProbs: tf.Tensor; entropies: tf.Tensor };

/**
 * What both forms of {@link tokenLogProbs} take besides the model's output.
 *
 * @inline
 */
type ScoredTokens = {
  /** Token ids, `[B,T]` or `[N]`. An id outside the vocabulary scores NaN. */
  readonly tokens: tf.Tensor;
  /** Divides the logits. Pass the one that the tokens were sampled at. Default 1. */
  readonly temperature?: number;
  /** Positions with 0 score 0, whatever the inputs hold there, and get no gradient. */
  readonly mask?: tf.Tensor;
};

/** The `temperature` among a function's tensors. */
export const temperatureSchema = z.object({ temperature: z.number().positive().default(1) });
const chunking = z.strictObject({
  /** How many positions have their logits in memory at once. Default 256. */
  chunkSize: z.int().positive().default(256),
});

/** Options of {@link chunkedTokenLogProbs}. */
export type ChunkOptions = z.input<typeof chunking>;

/** The axes of `tokens`, once it and the mask are checked. */
function tokenAxes(owner: string, { tokens, mask }: ScoredTokens): string {
  checkTensor(owner, 'tokens', tokens);
  const axes = tokens.rank === 1 ? 'N' : 'B T';
  if (mask) checkShapes(owner, { tokens, mask }, { tokens: axes, mask: axes });
  return axes;
}

/** Runs `score` on one row per position, and keeps masked positions and bad ids away from it. */
function scorePositions(
  features: tf.Tensor,
  { tokens, mask }: ScoredTokens,
  vocabularySize: number,
  score: (rows: tf.Tensor, ids: tf.Tensor) => TokenScores,
): TokenScores {
  const live = mask ? zeroMasked(features, tf.expandDims(mask, -1)) : features;
  const ids = tf.reshape(tf.cast(tokens, 'int32'), [-1]);
  const known = tf.logicalAnd(tf.greaterEqual(ids, 0), tf.less(ids, vocabularySize));
  const rows = tf.reshape(toFloat(live), [tokens.size, sizeOf(features, -1)]);
  const { logProbs, entropies } = score(rows, zeroMasked(ids, known));
  const restore = (flat: tf.Tensor): tf.Tensor => {
    const shaped = tf.reshape(flat, tokens.shape);
    return mask ? zeroMasked(shaped, mask) : shaped;
  };
  return { logProbs: restore(tf.where(known, logProbs, NaN)), entropies: restore(entropies) };
}

/**
 * The log-prob of each token under `softmax(logits / temperature)`, and that distribution's entropy.
 *
 * `logits` is `[B,T,V]` or `[N,V]`, and position t scores token t: shift your model's output first.
 * Both results have the shape of `tokens` and are differentiable in `logits`, which may hold
 * −Infinity.
 */
export function tokenLogProbs(input: ScoredTokens & { readonly logits: tf.Tensor }): TokenScores {
  const owner = 'tokenLogProbs';
  const { temperature } = parse(owner, temperatureSchema, input);
  const axes = tokenAxes(owner, input);
  checkShapes(owner, input, { tokens: axes, logits: `${axes} V` });

  return tf.tidy(() =>
    scorePositions(input.logits, input, sizeOf(input.logits, -1), (rows, ids) => {
      const logits = cooled(rows, temperature);
      const [logProbs, entropies, memo] = scoreTokens(logits, ids, true);
      return {
        logProbs: withGradient(logProbs, {
          input: logits,
          saved: [logits, ids, memo],
          gradient: (upstream, saved) => logProbGradient(...saved, upstream),
        }),
        entropies: withGradient(entropies, {
          input: logits,
          saved: [logits, entropies],
          gradient: (upstream, saved) => scaleRows(entropyGradient(...saved), upstream),
        }),
      };
    }),
  );
}

const onesFor = (ids: tf.Tensor): tf.Tensor => tf.ones(ids.shape);

type HeadScores = [logProbs: tf.Tensor, entropies: tf.Tensor, slopes: tf.Tensor];

/**
 * The portable `scoreHead`. A log-prob depends on its own row of `hidden` alone, so its gradient there,
 * `slopes`, is only `[N,H]`. Taking it now spares a frozen output matrix from ever rebuilding the logits.
 */
function portableScoreHead(
  { hidden, weights, ids }: Record<'hidden' | 'weights' | 'ids', tf.Tensor>,
  chunks: readonly Chunk[],
  withSlopes: boolean,
): HeadScores {
  const parts = chunks.map((chunk) =>
    tf.tidy((): HeadScores => {
      const [logits, tokens] = [logitsOf(hidden, weights, chunk), tf.slice(ids, ...chunk)];
      const [logProbs, entropies, memo] = scoreTokens(logits, tokens, true);
      if (!withSlopes) return [logProbs, entropies, logProbs];
      return [
        logProbs,
        entropies,
        product(logProbGradient(logits, tokens, memo, onesFor(tokens)), weights),
      ];
    }),
  );
  return ([0, 1, 2] as const).map((i) => tf.concat(parts.map((part) => part[i]))) as HeadScores;
}

function scoreInChunks(
  hidden: tf.Tensor,
  weights: tf.Tensor,
  ids: tf.Tensor,
  chunkSize: number,
): TokenScores {
  const [chunks, withSlopes] = [
    chunksOf(ids.size, rowsThatFit(chunkSize, sizeOf(weights, 0))),
    isRecording(),
  ];
  const inputs = { hidden, weights, ids };
  const [logProbs, entropies, slopes] = withoutGradient(() =>
    tunedOr('scoreHead', inputs, { withSlopes }, () =>
      portableScoreHead(inputs, chunks, withSlopes),
    ),
  );
  if (!withSlopes) return { logProbs, entropies };

  const head = { hidden, weights, chunks };
  return {
    logProbs: throughHead(logProbs, {
      ...head,
      saved: [ids],
      byLogits: (logits, chunk, [all]) => {
        const tokens = tf.slice(all, ...chunk);
        return logProbGradient(
          logits,
          tokens,
          scoreTokens(logits, tokens, false)[2],
          onesFor(tokens),
        );
      },
      byHidden: slopes,
    }),
    entropies: throughHead(entropies, {
      ...head,
      saved: [entropies],
      byLogits: (logits, chunk, [all]) => entropyGradient(logits, tf.slice(all, ...chunk)),
    }),
  };
}

/**
 * {@link tokenLogProbs} of `hidden · outputWeightsᵀ`, without ever holding all the logits.
 *
 * `hidden` is `[B,T,H]` or `[N,H]` and `outputWeights` is `[V,H]`, as Hugging Face stores it. Both
 * results are differentiable in both; only the gradients that you ask for are computed.
 */
export function chunkedTokenLogProbs(
  input: ScoredTokens & { readonly hidden: tf.Tensor; readonly outputWeights: tf.Tensor },
  options: ChunkOptions = {},
): TokenScores {
  const owner = 'chunkedTokenLogProbs';
  const { temperature } = parse(owner, temperatureSchema, input);
  const { chunkSize } = parse(owner, chunking, options);
  const axes = tokenAxes(owner, input);
  checkShapes(owner, input, { tokens: axes, hidden: `${axes} H`, outputWeights: 'V H' });

  const { hidden, outputWeights } = input;
  return tf.tidy(() =>
    scorePositions(hidden, input, sizeOf(outputWeights, 0), (rows, ids) =>
      scoreInChunks(cooled(rows, temperature), toFloat(outputWeights), ids, chunkSize),
    ),
  );
}
