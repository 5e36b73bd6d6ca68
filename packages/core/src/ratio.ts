import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { parse } from './options.js';
import { defineStep, type Plugin } from './step.js';

const schema = z.strictObject({
  /**
   * The log-ratio is held within ± this, and has no gradient beyond, so that its exponential stays
   * finite. Default 20, as in verl; TRL has no limit.
   */
  limit: z.number().positive().max(80).default(20),
});

/** Options of {@link tokenRatio}. */
export type TokenRatioOptions = z.input<typeof schema>;

/** The importance ratio of each token: `exp(logProbs − oldLogProbs)`. */
export function tokenRatio(options: TokenRatioOptions = {}): Plugin {
  const { limit } = parse('tokenRatio', schema, options);
  return defineStep({
    name: 'tokenRatio',
    options: { limit },
    ratio: ({ oldLogProbs }, { logProbs }) => ({
      logRatio: tf.clipByValue(tf.sub(logProbs, oldLogProbs), -limit, limit),
    }),
  });
}
