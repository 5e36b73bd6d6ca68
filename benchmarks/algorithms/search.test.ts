import { expect, test } from 'vitest';

import { climb } from './search.js';

const ladder = [1, 2, 3, 4, 5, 6];

test('the search goes past an edge, on both axes, and tries no point twice', async () => {
  const { best, trials } = await climb(
    { rate: 2, option: 3 },
    { rate: ladder, option: ladder },
    ({ rate, option }) => Promise.resolve(-((rate - 5) ** 2) - (option! - 1) ** 2),
  );
  expect(best).toMatchObject({ rate: 5, option: 1 });
  const tried = trials.map(({ rate, option }) => `${rate},${option}`);
  expect(tried).toEqual(expect.arrayContaining(['4,1', '6,1', '5,2']));
  expect(new Set(tried).size).toBe(tried.length);
});

test('on level ground it stays at its start', async () => {
  const { best, trials } = await climb({ rate: 3 }, { rate: ladder, option: [] }, () =>
    Promise.resolve(0),
  );
  expect([best.rate, trials.map(({ rate }) => rate)]).toEqual([3, [3, 2, 4]]);
});
