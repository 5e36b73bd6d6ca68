import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { expectClose, expectNoLeak } from '../../testing/index.js';
import {
  countStrayIds,
  lookUpSegments,
  overSegments,
  segmentsOf,
  segmentSums,
  turnsOf,
} from './segments.js';

const token = fc.record({
  live: fc.boolean(),
  id: fc.integer({ min: -1, max: 1 }),
  value: fc.integer({ min: -9, max: 9 }),
});

test.each(['turns', 'ids'])('sums over %s match a loop, whatever is under the mask', (by) =>
  fc.assert(
    fc.asyncProperty(fc.array(token, { minLength: 1, maxLength: 11 }), async (row) => {
      const groups: number[][] = [];
      row.forEach(({ live, id }, t) => {
        if (!live) return;
        const last = groups.at(-1)?.at(-1) ?? NaN;
        if (by === 'turns' ? last === t - 1 : row[last]?.id === id) groups.at(-1)!.push(t);
        else groups.push([t]);
      });
      const totals = row.map((_, t) =>
        (groups.find((group) => group.includes(t)) ?? []).reduce((a, u) => a + row[u]!.value, 0),
      );
      const onEnds = totals.map((x, t) => (groups.some((group) => group.at(-1) === t) ? x : 0));

      const column = (key: 'id' | 'value') => tf.tensor([row.map((x) => (x.live ? x[key] : NaN))]);
      const mask = tf.tensor([row.map(({ live }) => Number(live))]);
      const segments = by === 'turns' ? turnsOf(mask) : segmentsOf(column('id'), mask);
      const sums = segmentSums(column('value'), segments);
      await expectClose(sums, [onEnds], 0);
      await expectClose(overSegments(sums, segments), [totals], 0);
    }),
    { numRuns: 15 },
  ),
);

test('a small segment after a large one keeps its digits', async () => {
  const sums = segmentSums(tf.tensor([[1e8, 0, 0.25, 0.5]]), turnsOf(tf.tensor([[1, 0, 1, 1]])));
  await expectClose(sums, [[1e8, 0, 0, 0.75]], 0);
});

test('ids look up their own row, and one with no entry is NaN and counted', async () => {
  const values = tf.tensor([3, 4, 5, 6], [2, 2]);
  const ids = tf.tensor([1, -1, 0, NaN, 0, 2, 0.5, -2], [2, 4]);
  const mask = tf.tensor([1, 1, 1, 0, 1, 1, 1, 1], [2, 4]);
  const found = await lookUpSegments(values, ids, mask).data();
  expect([...found]).toEqual([4, 0, 3, 0, 5, NaN, NaN, NaN]);
  await expectClose(countStrayIds(values, ids, mask), 3);
  await expectClose(countStrayIds(values, ids, tf.ones([2, 4])), 4);
});

test('a bool mask is borrowed', () => {
  const mask = tf.tensor([[true, false]]);
  return expectNoLeak(() => [turnsOf(mask), segmentsOf(mask, mask)]);
});
