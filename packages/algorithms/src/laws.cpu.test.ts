import { makeCase, testLaws } from '@polopt/core/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { compositions, recipeTrials, trials } from '../testing/compositions.js';
import { grpo } from './index.js';

const others = trials.filter(({ everyBackend }) => !everyBackend);

describe('any composition with one of the less common steps', () => {
  const all = (kind: 'rows' | 'tokens' | 'outputs') =>
    Object.assign({}, ...others.map(({ extra }) => extra[kind]));
  testLaws(compositions(fc.constantFrom(...others.map(({ plugin }) => [plugin]))), {
    extra: { rows: all('rows'), tokens: all('tokens'), outputs: all('outputs') },
  });
});

// Generated compositions meet each step only by chance.
for (const { title, plugin, extra, everyBackend } of trials) {
  const alone = fc.constant(plugin(grpo({ beta: 0 })));
  describe(title, () => testLaws(alone, { extra, runs: everyBackend ? 1 : 6 }));
}
for (const { title, made, extra } of recipeTrials) {
  describe(title, () => testLaws(fc.constant(made), { extra, runs: 1 }));
}

test('a trial has the optional columns of its step, but for those that a recipe or a trainer adds', () => {
  const absent = trials.flatMap(({ plugin, extra }) => {
    const { rows, tokens } = makeCase(0, 1, 1, extra);
    return (plugin.step.optional ?? []).filter((name) => !(name in rows || name in tokens));
  });
  expect(new Set(absent)).toEqual(new Set(['tokenRewards', 'rewardWeights', 'finalValues']));
});
