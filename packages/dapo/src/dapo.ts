import { type Algorithm, defineRecipe, promptMean, tokenMean } from '@polopt/core';
import { parse } from '@polopt/core/internal';
import { groupRelative } from '@polopt/grpo';
import { groupSchema } from '@polopt/grpo/internal';
import { clippedSurrogate } from '@polopt/ppo';
import { clipSchema } from '@polopt/ppo/internal';
import { z } from 'zod';

import { dynamicSampling } from './dynamic-sampling.js';
import { overlongFilter, overlongSchema, overlongShaping } from './overlong.js';

const schema = z.strictObject({
  ...groupSchema.shape,
  clipLow: clipSchema.shape.clipLow,
  /** Clip-higher: more room for an unlikely token to rise. Default 0.28. */
  clipHigh: clipSchema.shape.clipHigh.unwrap().default(0.28),
  /** Default 10, as in the authors' runs. `false` turns it off. */
  dualClip: clipSchema.shape.dualClip.unwrap().default(10),
  /** Tokens are averaged over the `batch` (the default, as in the authors' code) or each `prompt`. */
  meanOver: z.enum(['batch', 'prompt']).default('batch'),
  /** Whether to drop tied groups; see {@link dynamicSampling}. Default true. */
  dynamicSampling: z.boolean().default(true),
  /** The options of {@link overlongShaping}, or `false` for none. */
  overlong: overlongSchema.or(z.literal(false)).prefault({}),
  /** Whether to drop responses that were cut off; see {@link overlongFilter}. Default false. */
  overlongFilter: z.boolean().default(false),
});

/** Options of {@link dapo}. */
export type DapoOptions = z.input<typeof schema>;

/**
 * DAPO (Yu et al. 2025): GRPO with clip-higher, dynamic sampling, a mean over tokens and a soft
 * penalty on overlong responses, and with no KL term.
 */
export function dapo(options?: DapoOptions & { overlongFilter?: false }): Algorithm;
/** DAPO with overlong filtering, which needs to know which responses were cut off. */
export function dapo(options: DapoOptions): Algorithm<'truncated'>;
export function dapo(options: DapoOptions = {}): Algorithm<string> {
  const settings = parse('dapo', schema, options);
  const { scale, epsilon, std, clipLow, clipHigh, dualClip, overlong } = settings;
  return defineRecipe('dapo', [
    ...(settings.overlongFilter ? [overlongFilter()] : []),
    ...(settings.dynamicSampling ? [dynamicSampling()] : []),
    ...(overlong ? [overlongShaping(overlong)] : []),
    groupRelative({ scale, epsilon, std }),
    clippedSurrogate({ clipLow, clipHigh, dualClip }),
    settings.meanOver === 'batch' ? tokenMean() : promptMean(),
  ]);
}
