import fc from 'fast-check';
import { expect, test, vi } from 'vitest';

import { guidedReplay } from './index.js';

const response = (reward: number, ...scores: number[]) => ({ reward, scores });

test('a failing group is replaced, with hints for only the dimensions that failed', async () => {
  const groups = [
    [response(1, 1, 1, 1), response(0, 0, 0, 0)],
    [response(0, 1, 0, 0.1), response(0, 0, 0, 0.1)],
    // On the threshold, though 0.1 + 0.1 + 0.1 is above 0.3 in floating point.
    [response(0.1, 1), response(0.1, 1), response(0.1, 1)],
  ];
  const resample = vi.fn((group: number) => Promise.resolve([response(group)]));
  expect(await guidedReplay(groups, resample)).toEqual({
    groups: [groups[0], [response(1)], [response(2)]],
    hints: [null, [1], []],
  });
  expect(resample.mock.calls).toEqual([
    [1, [1]],
    [2, []],
  ]);
});

test('the replayed groups and their hints only grow with the threshold', async () => {
  const tenth = fc.nat(10).map((n) => n / 10);
  const one = fc.record({ reward: tenth, scores: fc.tuple(tenth, tenth) });
  const groups = fc.array(fc.array(one, { minLength: 1, maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(groups, tenth, tenth, async (given, threshold, more) => {
      const hintsAt = async (at: number) =>
        (await guidedReplay(given, () => [], { threshold: at })).hints;
      const wider = await hintsAt(threshold + more);
      (await hintsAt(threshold)).forEach((hints, group) => {
        if (hints) expect(wider[group]).toEqual(expect.arrayContaining(hints));
      });
    }),
  );
});

test.each([
  [[[]], 'Too small'],
  [[[response(NaN)]], '"0.0.reward" is NaN'],
  [[[response(0, 1), response(0)]], 'as many scores'],
])('refuses %j', async (groups, message) => {
  await expect(guidedReplay(groups, () => [])).rejects.toThrow(message);
});
