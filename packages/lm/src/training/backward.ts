/** The gradient of a mini-batch's loss by a decoder's variables, within the memory that there is. */
import type { Algorithm, Batch, gradients, Sequences } from '@polopt/core';
import { attempt, GradientSum, pause, scoped, type TokenLimits } from '@polopt/core/internal';
import type * as tf from '@tensorflow/tfjs';

import type { Limits } from '../memory/budget.js';
import type { Architecture } from '../model/architecture.js';
import { Trace } from '../model/layer.js';
import { inSavablePieces } from './pieces.js';
import { fitWithin, type Scores } from '../scoring.js';
import { type JointBatch, readJointly } from '../side-sequences.js';

type Micro = Batch<Sequences>;

export type Differentiation = {
  readonly architecture: Architecture;
  readonly tokenLimits: TokenLimits;
  readonly variables: readonly tf.Variable[];
  readonly limits: Limits;
  /** The model's outputs, differentiable for as long as `trace` lives. */
  readonly score: (micro: Micro, sequences: JointBatch, trace: Trace) => Scores;
};

/** The caller owns the result. */
export const differentiate = (
  algorithm: Algorithm<string, string>,
  microBatches: readonly Micro[],
  { architecture, tokenLimits, variables, limits, score }: Differentiation,
): Promise<ReturnType<typeof gradients>> =>
  scoped(async (own) => {
    const model = (micro: Micro): Scores =>
      score(micro, sequencesOf.get(micro) as JointBatch, trace);
    const sum = own(new GradientSum(algorithm, model, { variables }));
    const trace = own(new Trace(true));
    const pieces = await inSavablePieces(
      (micro) => readJointly('accumulate', tokenLimits, micro, algorithm.outputs),
      microBatches,
      fitWithin(architecture, limits),
      own,
    );
    const sequencesOf = new Map(pieces);
    for (const [micro] of pieces) {
      await pause();
      // The host must not run ahead of a card, or all the pieces would hold their memory at once.
      await attempt(() => {
        sum.add(micro);
        trace.dispose();
      });
    }
    return attempt(() => sum.finish());
  });
