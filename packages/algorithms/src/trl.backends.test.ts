/** TRL's one loss function covers steps from several packages. */
import * as tf from '@tensorflow/tfjs';
import { expectClose, expectLoss, givenWeights, loadVectors, prepared } from '@polopt/core/testing';
import { test } from 'vitest';

import {
  cispo,
  clippedSurrogate,
  defineRecipe,
  klPenalty,
  offPolicyMask,
  type Plugin,
  sapo,
  sequenceMean,
  sequenceRatio,
  sequenceSum,
  tokenMean,
  topEntropyMask,
  vespo,
} from './index.js';

function stepsOf(params: any): Plugin<string, string>[] {
  const { lossType, beta, clipLow, clipHigh, delta: dualClip } = params;
  const surrogates: Record<string, () => Plugin<string>> = {
    cispo: () => cispo({ clipHigh: params.ratioCap - 1 }),
    sapo: () => sapo({ tauPositive: params.tauPos, tauNegative: params.tauNeg }),
    vespo: () =>
      vespo({
        kPositive: params.kPos,
        lambdaPositive: params.lambdaPos,
        kNegative: params.kNeg,
        lambdaNegative: params.lambdaNeg,
      }),
  };
  const reductions: Record<string, Plugin> = {
    grpo: sequenceMean({ countEmptyRows: true }),
    sapo: sequenceMean({ countEmptyRows: true }),
    dr_grpo: sequenceSum({ countEmptyRows: true, divisor: params.maxLength }),
    luspo: sequenceSum({ countEmptyRows: true }),
  };
  return [
    surrogates[lossType]?.() ?? clippedSurrogate({ clipLow, clipHigh, dualClip }),
    reductions[lossType] ?? tokenMean(),
    givenWeights,
    params.ratioLevel === 'sequence' && sequenceRatio({ gradient: 'sequence' }),
    beta && klPenalty({ coefficient: beta, timesRatio: params.klTimesRatio }),
    params.topEntropyQuantile && topEntropyMask({ share: params.topEntropyQuantile }),
    params.offPolicyThreshold && offPolicyMask({ threshold: params.offPolicyThreshold }),
  ].filter(Boolean);
}

test.each(loadVectors('loss-trl-grpo'))(
  'matches TRL: $name',
  async ({ params, inputs, expected }) => {
    const algorithm = defineRecipe('trl', stepsOf(params));
    const { rolloutLogProbs = inputs.oldLogProbs, advantages, ...rest } = inputs;
    const arrays = {
      ...rest,
      samplerLogProbs: rolloutLogProbs,
      advantages: inputs.mask.map((line: number[], row: number) => line.map(() => advantages[row])),
    };
    if (params.topEntropyQuantile) {
      const { isTopEntropy } = (await prepared(algorithm, arrays)).batch;
      await expectClose(isTopEntropy, expected.entropyMask, 0);
      arrays.isTopEntropy = await (isTopEntropy as tf.Tensor).array();
    }

    // With a sequence ratio TRL's clip shares are over rows, and for CISPO over good tokens; ours are over all.
    const sharesAgree = 'clipFraction' in expected.metrics && params.ratioLevel === 'token';
    const names = {
      ...(params.beta && { kl: 'kl' }),
      ...(sharesAgree && {
        clipFractionLow: 'clip_ratio/low_mean',
        clipFractionHigh: 'clip_ratio/high_mean',
        clipFraction: 'clip_ratio/region_mean',
      }),
    };
    // TRL folds the rest of the mini-batch into each piece's loss; we divide once, at the end.
    const tokens = inputs.mask.flat().filter(Boolean).length;
    const scale = tokens / (params.globalTokens ?? tokens) / (params.accumulationSteps ?? 1);
    await expectLoss(algorithm, { inputs: arrays, expected }, names, scale);
  },
);
