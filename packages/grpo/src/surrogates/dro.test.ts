import { defineRecipe } from '@polopt/core';
import { expectLoss, loadVectors, reductionOf } from '@polopt/core/testing';
import { test } from 'vitest';

import { dro } from '../index.js';

test.each(loadVectors('loss-dro'))('matches verl: $name', (vector) => {
  const { beta, aggregation } = vector.params;
  const steps = [dro({ beta }), reductionOf(aggregation, vector.inputs.mask[0].length)];
  return expectLoss(defineRecipe('dro', steps), vector, { approxKl: 'approx_kl' });
});
