import * as tf from '@tensorflow/tfjs';
import { defineStep, describe, grpo, meanOver, pipe } from 'polopt';

/** Stops training on a token once it is `limit` times likelier than the reference has it. */
export const leash = (limit: number) =>
  defineStep({
    name: 'leash',
    options: { limit },
    needs: ['refLogProbs'],
    gate: ({ refLogProbs, mask }, { logProbs }) => {
      const keep = tf.lessEqual(tf.sub(logProbs, refLogProbs), Math.log(limit));
      return { keep, metrics: { 'leash/kept': meanOver(keep, mask) } };
    },
  });

console.log(describe(pipe(grpo({ beta: 0 }), leash(2))).needs); // ['refLogProbs']
