import { readLog, scratch } from '@polopt/trainer/testing';
import { join } from 'node:path';
import { expect, test } from 'vitest';

import { tinyPolicy } from '../../../experiments/testing/lab.js';
import { polopt } from '../../testing/index.js';

test('the command takes columns from a table, a reward and an environment', async () => {
  const folder = scratch({
    'rows.csv': 'prompt,questionGains\n1,"[0.5]"\n',
    'ids.mjs': `export default { score: () => 0, provides: ['questionIds'], columnsOf: () => ({ questionIds: { byTurn: [0, -1] } }) };`,
    'game.mjs': `export default {
      columns: 7,
      provides: ['answerMask'],
      step: ({ turn }) => (turn === 1 ? { observation: '2' } : {}),
      columnsOfBatch(inputs) { return inputs.map(() => ({ answerMask: { byTurn: [0, this.columns] } })); },
    };`,
  });
  await tinyPolicy().exportModel(join(folder, 'model'));
  const words =
    'train --model model --data rows.csv --reward ./ids.mjs --env ./game.mjs --algorithm promed --steps 1 --max-new-tokens 2 --out run';
  const { code, stderr } = await polopt(words.split(' '), folder);
  expect(code, stderr).toBe(0);
  // No reward is ever above 0, so the gradient comes from the question's gain.
  expect(readLog(join(folder, 'run'))[0].grad_norm).toBeGreaterThan(0);
});
