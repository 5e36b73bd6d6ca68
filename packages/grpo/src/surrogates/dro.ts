import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, type Tensors } from '@polopt/core';
import { checkAlike, idleOnPolicy, parse, toFloat } from '@polopt/core/internal';
import { driftMetrics } from '@polopt/ppo/internal';
import { z } from 'zod';

const schema = z.strictObject({
  /** β: the weight of the penalty. Default 0.05, which is ours; verl has none. */
  beta: z.number().positive().default(0.05),
});

/** Options of {@link droLoss} and {@link dro}. */
export type DroOptions = z.input<typeof schema>;

/**
 * The loss of Direct Reward Optimization for each token, as verl has it: the plain policy gradient,
 * with a quadratic pull towards the policy that sampled. All are of one shape.
 *
 *     loss = −A·logProbs + beta/2 · logRatio²
 */
export function droLoss(
  input: Tensors<'logProbs' | 'logRatio' | 'advantages'>,
  options: DroOptions = {},
): tf.Tensor {
  const { beta } = parse('droLoss', schema, options);
  checkAlike('droLoss', input, ['logProbs', 'logRatio', 'advantages']);
  return tf.tidy(() => {
    const pull = tf.mul(beta / 2, tf.square(toFloat(input.logRatio)));
    return tf.sub(pull, tf.mul(toFloat(input.advantages), toFloat(input.logProbs)));
  });
}

/** {@link droLoss} as an algorithm's policy term. */
export function dro(options: DroOptions = {}): Plugin<'advantages'> {
  const settings = parse('dro', schema, options);
  return defineStep({
    name: 'dro',
    options: settings,
    needs: ['advantages'],
    surrogate: ({ advantages, mask }, model) => ({
      loss: droLoss({ ...model, advantages }, settings),
      metrics: driftMetrics(model, mask),
    }),
    advise: ({ onPolicy }) =>
      onPolicy ? idleOnPolicy('dro', 'is the plain policy gradient') : undefined,
  });
}
