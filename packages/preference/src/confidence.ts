/** Preferences from the model's own confidence: our reading of RLSF (arXiv 2507.21931). */
import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, rowMean, type Tensors, withoutGradient } from '@polopt/core';
import { checkShapes, type NoOptions, refuseOptions, toFloat } from '@polopt/core/internal';

/**
 * How sure the model was of each answer, as CoT-decoding has it: the mean, over `answerMask`, of the
 * likeliest token's probability less the runner-up's. The inputs are `[B,T]`. The result is `[B]`, and 0
 * for an empty answer.
 */
export function answerConfidence(
  input: Tensors<'topProbs' | 'runnerUpProbs' | 'answerMask'>,
): tf.Tensor {
  const axes = { answerMask: 'B T', topProbs: 'B T', runnerUpProbs: 'B T' };
  checkShapes('answerConfidence', input, axes);
  return withoutGradient(() =>
    rowMean(tf.sub(toFloat(input.topProbs), toFloat(input.runnerUpProbs)), input.answerMask),
  );
}

/**
 * Puts {@link answerConfidence} in place of the rewards, so that {@link dpo} prefers the surer of two
 * responses. Without an `answerMask` the whole response counts. RLSF's own formula is not known to us:
 * that it uses this confidence, and all pairs, is our reading.
 */
export function confidenceRanking(options: NoOptions = {}): Plugin<'topProbs' | 'runnerUpProbs'> {
  refuseOptions('confidenceRanking', options);
  return defineStep({
    name: 'confidenceRanking',
    needs: ['topProbs', 'runnerUpProbs'],
    optional: ['answerMask'],
    needsNoRewards: true,
    score: ({ topProbs, runnerUpProbs, mask, answerMask = mask }) => ({
      rewards: answerConfidence({ topProbs, runnerUpProbs, answerMask }),
    }),
  });
}
