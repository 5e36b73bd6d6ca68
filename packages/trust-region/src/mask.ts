import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  divideOrZero,
  meanOver,
  type Plugin,
  rowMean,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import {
  checkShapes,
  expm1,
  idleOnPolicy,
  parse,
  liveRows,
  rowLengths,
  rowSum,
  toBool,
  toFloat,
  tokensAfter,
} from '@polopt/core/internal';
import { estimators } from '@polopt/ppo/internal';
import { z } from 'zod';

import { pinsker } from './bounds.js';

const limit = z.number().nonnegative().or(z.literal(Infinity));

const paperDeltas = { max: 0.05, mean: 0.001, combined: 0.1, ser: 0.05, lengthNeutral: undefined };
const onlyFor = { meanDelta: 'combined', maxKl: 'lengthNeutral', maxTv: 'lengthNeutral' } as const;

const testSchema = z
  .strictObject({
    /**
     * What must be at most `delta`: a response's largest KL (`max`, the default), its `mean` KL, or both
     * (`combined`); or one of the length-neutral statistics, `lengthNeutral` (LN-TRM) and `ser`.
     */
    test: z.enum(['max', 'mean', 'combined', 'lengthNeutral', 'ser']).default('max'),
    /** By default the paper's: max 0.05, mean 0.001, combined 0.1, ser 0.05. It has none for LN-TRM. */
    delta: limit.optional(),
    /** For `combined`, the limit on the mean. Default 0.002. */
    meanDelta: limit.optional(),
    /** For `lengthNeutral`, the KL per token that its weights assume. Default 0.05. */
    maxKl: z.number().nonnegative().optional(),
    /** For `lengthNeutral`, the total variation that its weights assume. Default `√(maxKl/2)`. */
    maxTv: z.number().min(0).max(1).optional(),
  })
  .superRefine((options, context) => {
    const refuse = (key: keyof typeof options, message: string): void =>
      context.addIssue({ code: 'custom', path: [key], input: options[key], message });
    if (options.test === 'lengthNeutral' && options.delta === undefined) {
      refuse('delta', 'The paper has no default for "lengthNeutral", so give one, such as 0.05');
    }
    for (const key of Object.keys(onlyFor) as (keyof typeof onlyFor)[]) {
      if (options[key] !== undefined && options.test !== onlyFor[key]) {
        refuse(key, `It has an effect only with "test": "${onlyFor[key]}"`);
      }
    }
  });

/** The options of {@link trustRegionMask}, for the recipe to extend. */
export const maskSchema = testSchema
  .safeExtend({
    /**
     * Where the KL comes from: the sampled tokens' log-probs (`samples`, the default), or the model's
     * output `oldKl` (`exact`), which the paper's guarantee needs.
     */
    kl: z.enum(['samples', 'exact']).default('samples'),
  })
  .refine(
    ({ kl, test }) => kl === 'samples' || (test !== 'lengthNeutral' && test !== 'ser'),
    'The length-neutral tests read sampled ratios alone, so leave out "kl"',
  );

/** Options of {@link inTrustRegion}. */
export type TrustRegionTestOptions = z.input<typeof testSchema>;
/** Options of {@link trustRegionMask}. */
export type TrustRegionMaskOptions = z.input<typeof maskSchema>;

/** `|ρ − 1|` */
const deviation = (logRatio: tf.Tensor): tf.Tensor => tf.abs(expm1(logRatio));

/** LN-TRM's statistic: the mean deviation, with a token weighed by how far the rest can then drift. */
function weightedDeviation(
  logRatio: tf.Tensor,
  mask: tf.Tensor,
  { maxKl = 0.05, maxTv = pinsker(maxKl) }: TrustRegionTestOptions,
): tf.Tensor {
  const rest = tokensAfter(mask);
  const weights = tf.minimum(1, tf.minimum(tf.mul(rest, maxTv), tf.sqrt(tf.mul(rest, maxKl / 2))));
  const weighted = zeroMasked(tf.mul(weights, deviation(logRatio)), weights);
  return divideOrZero(rowSum(weighted, mask), rowSum(weights, mask));
}

/**
 * Which responses Trust Region Masking accepts (arXiv 2512.23075), as bool `[B]`.
 *
 * `logRatio [B,T]` is `ln ρ`, of the trained policy over the one that sampled. `kl [B,T]` is the exact
 * KL(sampled ‖ trained); without it the max test uses `(ln ρ)²/2` and the mean test `ρ − 1 − ln ρ`.
 * A row with no live token is accepted.
 */
export function inTrustRegion(
  input: Tensors<'logRatio' | 'mask'> & Partial<Tensors<'kl'>>,
  options: TrustRegionTestOptions = {},
): tf.Tensor {
  const settings = parse('inTrustRegion', testSchema, options);
  const { test, delta = paperDeltas[test] ?? 0, meanDelta = 0.002 } = settings;
  checkShapes('inTrustRegion', input, { mask: 'B T', logRatio: 'B T', kl: 'B T?' });
  const { mask, kl } = input;

  return withoutGradient(() => {
    const logRatio = zeroMasked(toFloat(input.logRatio), mask);
    // Counting the tokens that fail also rejects a NaN, which a maximum loses on some backends.
    const maxTest = (): tf.Tensor => {
      const passes = tf.lessEqual(kl ?? estimators.k2(logRatio), delta);
      return tf.equal(rowLengths(tf.logicalAnd(toBool(mask), tf.logicalNot(passes))), 0);
    };
    const meanTest = (most: number): tf.Tensor =>
      tf.lessEqual(rowMean(kl ?? estimators.k3(tf.neg(logRatio)), mask), most);
    switch (test) {
      case 'max':
        return maxTest();
      case 'mean':
        return meanTest(delta);
      case 'combined':
        return tf.logicalAnd(maxTest(), meanTest(meanDelta));
      case 'lengthNeutral':
        return tf.lessEqual(weightedDeviation(logRatio, mask, settings), delta);
      case 'ser':
        return tf.lessEqual(rowMean(deviation(logRatio), mask), delta);
    }
  });
}

/** The mask on the exact KL, which the model gives as `oldKl`; see {@link exactKl}. */
export function trustRegionMask(
  options: TrustRegionMaskOptions & { kl: 'exact' },
): Plugin<never, 'oldKl'>;
/**
 * Takes whole responses that fail {@link inTrustRegion} out of any recipe's policy term. They stay in
 * the denominator, so the others are not scaled up. It compares the live policy with `samplerLogProbs`
 * where the batch has them, and otherwise with `oldLogProbs`.
 *
 * It reports `trust_region/rejected`, the share of responses. The paper aims for under 30%.
 */
export function trustRegionMask(options?: TrustRegionMaskOptions): Plugin;
export function trustRegionMask(options: TrustRegionMaskOptions = {}): Plugin<never, string> {
  const { kl, ...given } = parse('trustRegionMask', maskSchema, options);
  const test = { ...given, delta: given.delta ?? paperDeltas[given.test] };
  return defineStep({
    name: 'trustRegionMask',
    options: { ...test, kl },
    optional: ['samplerLogProbs'],
    outputs: kl === 'exact' ? (['oldKl'] as const) : [],
    gate: ({ oldLogProbs, samplerLogProbs = oldLogProbs, mask }, { logProbs, oldKl }) => {
      const logRatio = tf.sub(logProbs, samplerLogProbs);
      const keep = inTrustRegion({ logRatio, mask, ...(kl === 'exact' && { kl: oldKl }) }, test);
      const rejected = meanOver(tf.logicalNot(keep), liveRows(mask));
      return { keep, metrics: { 'trust_region/rejected': rejected } };
    },
    advise: ({ onPolicy, sameEngine }) =>
      onPolicy && (sameEngine || kl === 'exact')
        ? idleOnPolicy('trustRegionMask', 'never rejects')
        : undefined,
  });
}
