import { readSequences, scoped } from '@polopt/core/internal';
import { expectNoLeak } from '@polopt/core/testing';
import { expect, test } from 'vitest';

import { batchOf, loadFixture, rows } from '../../testing/index.js';
import { inSavablePieces } from './pieces.js';

test.each([
  { passes: 1, wholeGroups: false, sizes: [3, 2, 1] },
  { passes: 2, wholeGroups: true, sizes: [3, 2, 1] },
  { passes: 2, wholeGroups: false, sizes: [2, 1, 2, 1] },
])(
  'a micro-batch that does not fit is halved, within a group only if that takes several passes: %j',
  async ({ passes, wholeGroups, sizes }) => {
    const { architecture } = (await loadFixture('llama', 'lora')).model();
    const layout = { groupIds: [0, 0, 0, 1, 2, 3], lengths: [1, 1, 1, 1, 1, 1], wholeGroups };
    const batch = { ...batchOf(rows), layout };
    const fit = ({ sequences }) => ({ savesAll: sequences.length <= 2, passes });
    const read = (micro) => readSequences('test', architecture, micro);
    await expectNoLeak(() =>
      scoped(async (own) => {
        const pieces = new Map(await inSavablePieces(read, [batch], fit, own));
        const responses = [...pieces.values()].map(({ sequences }) =>
          sequences.map(({ response }) => response),
        );
        expect(responses.map(({ length }) => length)).toEqual(sizes);
        expect(responses.flat()).toEqual(rows.map(({ response }) => response));
      }),
    );
  },
);
