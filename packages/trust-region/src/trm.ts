import { type Algorithm, defineRecipe, sequenceSum, tokenRatio } from '@polopt/core';
import { parse } from '@polopt/core/internal';
import { groupRelative } from '@polopt/grpo';
import { groupSchema } from '@polopt/grpo/internal';
import { unclippedSurrogate } from '@polopt/ppo';
import type { z } from 'zod';

import { maskSchema, trustRegionMask } from './mask.js';

const schema = maskSchema.safeExtend(groupSchema.shape);

/** Options of {@link trm}. */
export type TrmOptions = z.input<typeof schema>;

/** TRM on the exact KL, which the model gives as `oldKl`; see {@link exactKl}. */
export function trm(options: TrmOptions & { kl: 'exact' }): Algorithm<never, 'oldKl'>;
/**
 * Trust Region Masking (arXiv 2512.23075): {@link trustRegionMask} in place of PPO's clip, on
 * group-relative advantages. With M the mask and ρ the ratio to the policy that sampled:
 *
 *     loss = −(1/N) Σᵢ Mᵢ·Aᵢ·Σₜ ρᵢₜ
 *
 * N counts all responses, rejected ones too, and nothing is divided by length.
 */
export function trm(options?: TrmOptions): Algorithm;
export function trm(options: TrmOptions = {}): Algorithm<string, string> {
  const { scale, epsilon, std, ...mask } = parse('trm', schema, options);
  return defineRecipe('trm', [
    groupRelative({ scale, epsilon, std }),
    tokenRatio({ against: 'sampler' }),
    trustRegionMask(mask),
    unclippedSurrogate(),
    sequenceSum({ countEmptyRows: true }),
  ]);
}
