/** A supervised loss on a second sequence, such as a reference answer or a corrected response. */
import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, type Tensors } from '@polopt/core';
import { checkShapes, parse, rowLengths, rowSum } from '@polopt/core/internal';
import { z } from 'zod';

const schema = z.strictObject({
  /** The weight of the term. Default 1. */
  coefficient: z.number().nonnegative().default(1),
});

/** Options of {@link supervisedTerm}. */
export type SupervisedOptions = z.input<typeof schema>;

/** The negative log-likelihood `[B]` of each target's live tokens. Both inputs are `[B,S]`. */
export function supervisedLoss(input: Tensors<'targetLogProbs' | 'targetMask'>): tf.Tensor {
  checkShapes('supervisedLoss', input, { targetMask: 'B S', targetLogProbs: 'B S' });
  return tf.tidy(() => tf.neg(rowSum(input.targetLogProbs, input.targetMask)));
}

/**
 * Adds `coefficient` times {@link supervisedLoss} per target token of the mini-batch. The model gives
 * `targetLogProbs [B,S]` for a second sequence of any length, and the column `targetMask [B,S]` is all 0
 * for a row that has none. It is a general block and no paper's method. It reports `supervised/loss`.
 */
export function supervisedTerm(
  options: SupervisedOptions = {},
): Plugin<'targetMask', 'targetLogProbs'> {
  const settings = parse('supervisedTerm', schema, options);
  return defineStep({
    name: 'supervisedTerm',
    options: settings,
    needs: ['targetMask'],
    outputs: ['targetLogProbs'],
    outputMasks: { targetLogProbs: 'targetMask' },
    term: ({ targetMask }, { targetLogProbs }) => {
      const sum = tf.sum(supervisedLoss({ targetLogProbs, targetMask }));
      const count = tf.sum(rowLengths(targetMask));
      return {
        loss: { sum: tf.mul(settings.coefficient, sum), count },
        metrics: { 'supervised/loss': { sum, count } },
      };
    },
    advise: ({ steps }) => {
      const filter = steps.find((step) => step.select);
      return (
        filter &&
        `${filter.name} drops responses, and supervisedTerm then misses their targets. To learn from all of them, leave ${filter.name} out.`
      );
    },
  });
}
