import type { Policy } from '@polopt/core';
import { dapo, entropyBonus, fipo, grpo, pipe, ppo, trustRegionMask } from 'polopt';
import { expectTypeOf, test } from 'vitest';

import type { RemotePolicy } from './index.js';

type Accepted = Parameters<RemotePolicy['accumulate']>[0];

test('a remote policy takes only recipes that read nothing but log-probs', () => {
  expectTypeOf<RemotePolicy>().toExtend<Policy>();
  expectTypeOf(grpo()).toExtend<Accepted>();
  expectTypeOf(pipe(dapo(), fipo(), trustRegionMask())).toExtend<Accepted>();
  expectTypeOf(ppo()).not.toExtend<Accepted>();
  expectTypeOf(pipe(grpo(), entropyBonus())).not.toExtend<Accepted>();
  expectTypeOf(pipe(grpo(), trustRegionMask({ kl: 'exact' }))).not.toExtend<Accepted>();
});
