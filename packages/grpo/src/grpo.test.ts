import { describe as describeAlgorithm } from '@polopt/core';
import { expectRefusal } from '@polopt/core/testing';
import { expect, test } from 'vitest';

import { drGrpo, grpo } from './index.js';

test('has the paper’s numbers, and needs a reference only for its penalty', () => {
  expect(describeAlgorithm(grpo())).toMatchObject({
    needs: ['refLogProbs'],
    steps: [
      { name: 'groupRelative', options: { scale: 'group', epsilon: 1e-6, std: 'sample' } },
      { name: 'tokenRatio' },
      { name: 'clippedSurrogate', options: { clipLow: 0.2, clipHigh: 0.2 } },
      { name: 'klPenalty', options: { coefficient: 0.04, estimator: 'k3' } },
      { name: 'sequenceMean' },
    ],
  });
  expect(grpo({ beta: 0.5 }).steps).toContainEqual(
    expect.objectContaining({ options: expect.objectContaining({ coefficient: 0.5 }) }),
  );
  expect(grpo({ beta: 0 }).needs).toEqual([]);
});

test('a misspelt option is an error', () =>
  expectRefusal(
    () => grpo({ cliphigh: 0.28 } as any),
    'INVALID_OPTION',
    'Did you mean "clipHigh"?',
  ));

test('Dr. GRPO divides by neither the spread nor the length', () => {
  expect(describeAlgorithm(drGrpo({ maxLength: 16, clipHigh: 0.3 }))).toMatchObject({
    name: 'drGrpo',
    needs: [],
    steps: [
      { name: 'groupRelative', options: { scale: 'none' } },
      { name: 'tokenRatio' },
      { name: 'clippedSurrogate', options: { clipLow: 0.2, clipHigh: 0.3 } },
      { name: 'sequenceSum', options: { divisor: 16 } },
    ],
  });
});
