import * as tf from '@tensorflow/tfjs';

import * as polopt from '../../src/index.js';

/** The laws pad and spoil outputs by the response's mask, so here the target lies within that mask. */
const laterTokens = polopt.defineStep({
  name: 'laterTokens',
  provides: ['targetMask'],
  refine: ({ mask }) => ({ targetMask: tf.mul(mask, tf.greater(tf.cumsum(mask, 1), 1)) }),
});
const supervised = polopt.supervisedTerm({ coefficient: 0.5 });

export const objectives: polopt.Plugin<string, string>[] = [
  polopt.confidenceRanking(),
  polopt.distillation(),
  polopt.distillationBonus({ coefficient: 0.5 }),
  polopt.entropyWeighting({
    weight: ({ entropies, positions, lengths }) => tf.add(entropies, tf.div(positions, lengths)),
  }),
  polopt.positiveAdvantageTerm({ coefficient: 1 }),
  Object.assign((algorithm: any) => supervised(laterTokens(algorithm)), { step: supervised.step }),
];
