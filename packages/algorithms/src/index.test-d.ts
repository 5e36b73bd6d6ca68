import type * as tf from '@tensorflow/tfjs';
import { expectTypeOf, test } from 'vitest';

import {
  type Algorithm,
  dapo,
  entropyBonus,
  erpo,
  fipo,
  gdpo,
  gr3,
  grpo,
  klPenalty,
  klReward,
  loss,
  pipe,
  pipo,
  ppo,
  prepare,
  trm,
  trustRegionMask,
} from './index.js';

declare const x: tf.Tensor;
const rollouts = { rewards: x, groupIds: x, mask: x, oldLogProbs: x };

test('each recipe says what it needs', () => {
  expectTypeOf(ppo()).toEqualTypeOf<Algorithm<'values', 'values'>>();
  expectTypeOf(dapo()).toEqualTypeOf<Algorithm>();
  expectTypeOf(dapo({ overlongFilter: true })).toEqualTypeOf<Algorithm<'truncated'>>();
  expectTypeOf(trm()).toEqualTypeOf<Algorithm>();
  expectTypeOf(trm({ kl: 'exact' })).toEqualTypeOf<Algorithm<never, 'oldKl'>>();
  expectTypeOf(pipe(ppo(), klReward(), entropyBonus())).toEqualTypeOf<
    Algorithm<'values' | 'refLogProbs', 'values' | 'entropies'>
  >();
  expectTypeOf(pipe(dapo(), klPenalty({ estimator: 'exact' }))).toEqualTypeOf<
    Algorithm<never, 'refKl'>
  >();
});

test('the base columns are enough for a stack of steps that need no others', async () => {
  const algorithm = pipe(dapo(), gr3(), fipo(), trustRegionMask(), pipo());
  for (const batch of (await prepare(algorithm, rollouts)).batches)
    loss(algorithm, batch, { logProbs: x });
});

test('a missing field does not compile', async () => {
  // @ts-expect-error Property 'entropies' is missing.
  await prepare(pipe(grpo(), erpo()), { ...rollouts, refLogProbs: x });
  // @ts-expect-error Property 'rewardComponents' is missing.
  await prepare(pipe(dapo(), gdpo()), rollouts);
  // @ts-expect-error Property 'values' is missing.
  await prepare(ppo(), rollouts);
  for (const batch of (await prepare(ppo(), { ...rollouts, values: x })).batches) {
    // @ts-expect-error Property 'values' is missing.
    loss(ppo(), batch, { logProbs: x });
    // @ts-expect-error Property 'oldKl' is missing.
    loss(trm({ kl: 'exact' }), batch, { logProbs: x });
  }
});
