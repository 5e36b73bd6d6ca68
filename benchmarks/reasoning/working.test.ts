import { expect, test } from 'vitest';

import { workingFor } from './working.js';

test.each([
  [5, '8 - 3 = 5\nAnswer: 5'],
  [44, '3 + 8 = 11\n11 * 4 = 44\nAnswer: 44'],
  [1000, undefined],
])('the working for %d uses each number once at most', (answer, working) => {
  expect(workingFor('Of 3 cats, 8 dogs and 4 hens', answer)).toBe(working);
});
