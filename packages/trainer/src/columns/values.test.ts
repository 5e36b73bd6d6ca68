import { expect, test } from 'vitest';

import { readValue, toCell, toColumn } from './values.js';

// The bytes of é are split over the tokens 3 and 4, and 9 ends a turn.
const pieces = ['So', ' 42', '.', '\xc3', '\xa9', 'ok', 'tool', '', '', ''];
const policy = {
  decode: (ids) => Buffer.from(ids.map((id) => pieces[id]).join(''), 'latin1').toString(),
};
const single = { tokens: [0, 1, 2, 3, 4, 9] };
const episode = {
  tokens: [0, 1, 6, 6, 5, 9],
  written: [true, true, false, false, true, true],
  turnLengths: [2, 2],
};

const cellOf = (given, response) =>
  toCell('"x"', readValue('"x"', given, 'INVALID_DATA'), response, policy);
const segment = (start, end, value = 1, turn?) => ({ start, end, value, turn });

test.each([
  [{ bySegment: [segment(3, 5)] }, single, [0, 1, 0, 0, 0, 0]],
  [
    { bySegment: [segment(0, 2, 7), segment(6, 7, 8)], otherwise: -1 },
    single,
    [7, -1, -1, 8, 8, 8],
  ],
  [{ bySegment: [segment(0, 99), segment(5, 6, 2), segment(1, 1, 3)] }, single, [1, 1, 2, 1, 1, 1]],
  [{ bySegment: [segment(0, 2), segment(2, 5, 4, 1)] }, episode, [0, 4, 0, 0, 1, 1]],
  [{ byTurn: [true, 5, 6] }, episode, [1, 1, 0, 0, 5, 5]],
  [{ byTurn: [3] }, single, [3, 3, 3, 3, 3, 3]],
  [{ byToken: [1, 2, null, 4] }, episode, [1, 2, 0, 0, NaN, 4]],
])('%j is laid over the tokens that the model wrote', (given, response, tokens) => {
  expect(cellOf(given, response)).toEqual({ tokens });
});

test.each([
  [{ byToken: [1] }, 'one for each of the 4 "tokens"'],
  [{ byTurn: [1] }, 'one for each of the 2 turns'],
  [{ bySegment: [segment(0, 1, 1, 3)] }, 'turn 3 of 2'],
  [{ bySegment: [segment(-1, 1)] }, 'start'],
  [{ bySegment: [segment(2, 1)] }, 'at most "end"'],
  [{ byTokens: [1] }, '"byToken", "byTurn" or "bySegment"'],
  [undefined, '"byToken", "byTurn" or "bySegment"'],
  [1e39, 'finite'],
  ['text', 'finite number'],
])('%j is refused', (given, message) => {
  expect(() => cellOf(given, episode)).toThrow(message);
});

test.each([
  [
    [{ whole: 2 }, undefined],
    [2, 0],
  ],
  [
    [{ whole: [1] }, undefined, { whole: [2, 3] }],
    [
      [1, 0],
      [0, 0],
      [2, 3],
    ],
  ],
  [[{ whole: [] }], [[0]]],
  [
    [{ tokens: [4] }, undefined],
    [
      [4, 0],
      [0, 0],
    ],
  ],
  [
    [{ tokens: [[1, 2], 3] }, { tokens: [[5]] }],
    [
      [
        [1, 2],
        [3, 3],
      ],
      [
        [5, 0],
        [0, 0],
      ],
    ],
  ],
])('the cells %j make one column', async (cells, expected) => {
  expect(await toColumn('x', cells, 2).array()).toEqual(expected);
});

test('cells of different forms make none', () => {
  expect(() => toColumn('x', [{ whole: 1 }, { whole: [1] }], 2)).toThrow('"x" has different forms');
});
