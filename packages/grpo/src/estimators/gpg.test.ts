import { pipe } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  loadVectors,
  prepared,
  tensors,
} from '@polopt/core/testing';
import { test } from 'vitest';

import { gpg, gpgAdvantages, grpo } from '../index.js';

test.each(loadVectors('advantage-gpg'))(
  'matches verl: $name',
  async ({ params, inputs, expected }) => {
    const { batch } = await prepared(
      pipe(grpo({ beta: 0 }), gpg({ divisor: params.fNorm })),
      inputs,
    );
    // verl leaves a group of one its raw reward, and all our estimators give it 0.
    const isAlone = (id) => inputs.groupIds.filter((other) => other === id).length === 1;
    const wanted = expected.advantages.map((row, i) =>
      row.map((x) => (isAlone(inputs.groupIds[i]) ? 0 : x)),
    );
    await expectClose(batch.advantages, wanted);
  },
);

test('an unscored response is in neither count, and a batch that earns nothing gives 0', async () => {
  const groupIds = [0, 0, 0, 0, 0];
  await expectClose(
    gpgAdvantages(tensors({ rewards: [1, 0, NaN, 0, 0], groupIds })),
    [3, -1, 0, -1, -1],
  );
  await expectClose(gpgAdvantages(tensors({ rewards: [0, 0, 0, 0, 0], groupIds })), groupIds, 0);
  await expectChecksShapes(gpgAdvantages, { rewards: [1, 0], groupIds: [0, 0] });
});
