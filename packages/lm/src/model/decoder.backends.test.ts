import { withTape } from '@polopt/core/internal';
import { expectClose, expectNoLeak } from '@polopt/core/testing';
import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';

import {
  cases,
  checkpoints,
  expectWithin,
  fixture,
  loadFixture,
  logitsOf,
  recorded,
  rows,
  scoresOf,
  temperature,
} from '../../testing/index.js';
import { exportAdapter, readAdapter } from '../checkpoint/peft.js';
import { exportWeights } from '../checkpoint/weights.js';
import { tracedScore } from '../scoring.js';
import { disposeAll } from '../tensors.js';
import type { Model } from './decoder.js';
import { Trace } from './layer.js';

/** The gradient of the objective in `make_fixtures.py`, by our keys. */
function objectiveGradients(model: Model, savingLimit: number) {
  const width = Math.max(...rows.map(({ response }) => response.length));
  let token = 0;
  const weights = rows.map(({ response }) =>
    Array.from({ length: width }, (_, i) => (i < response.length ? Math.cos(token++) : 0)),
  );
  const sequences = rows.map((row, index) => ({ ...row, index }));
  const variables = [...model.weights].filter(([, weight]) => weight instanceof tf.Variable);
  const trace = new Trace(true);
  const found = withTape((backward) => {
    const batch = { sequences, shape: [rows.length, width] as const };
    const { logProbs, entropies } = tracedScore(model, batch, temperature, trace, savingLimit);
    const objective = tf.sum(
      tf.mul(tf.add(logProbs, tf.mul(entropies, cases.entropyWeight)), weights),
    );
    const inputs = variables.map(([, variable]) => variable);
    // A loss with several denominators goes backward more than once.
    backward(objective, inputs);
    return backward(objective, inputs) as tf.Tensor[];
  });
  trace.dispose();
  return new Map(variables.map(([key], i) => [key, found[i]!]));
}

describe.each(checkpoints)('%s', (name) => {
  describe.each(['full', 'lora'] as const)('%s', (tuning) => {
    test('logits match those of transformers', async () => {
      const policy = await loadFixture(name, tuning);
      const logits: number[] = [];
      for (const { prompt, response } of rows) {
        const tokens = [...prompt, ...response.slice(0, -1)];
        logits.push(...(await logitsOf(policy, tokens, prompt.length - 1)));
      }
      expectWithin(logits, await (await recorded(name, tuning)).get('logits')!.read(), 1e-4);
    });

    test('a batch with shared prompts scores as each row alone does in PyTorch', async () => {
      const scores = await scoresOf(await loadFixture(name, tuning), rows);
      const expected = await recorded(name, tuning);
      expectWithin(scores.logProbs.flat(), await expected.get('logProbs')!.read(), 1e-4);
      expectWithin(scores.entropies.flat(), await expected.get('entropies')!.read(), 1e-4);
    });

    test.each([
      ['saved', Infinity],
      ['recomputed', 0],
    ])("gradients from %s activations match PyTorch's", async (_, savingLimit) => {
      const model = (await loadFixture(name, tuning)).model();
      const { architecture } = model;
      const adapter = await readAdapter(fixture(name, 'adapter'), architecture);
      disposeAll(adapter.weights);
      const expected = [...(await recorded(name, tuning))].filter(([key]) =>
        key.startsWith('gradient.'),
      );

      await expectNoLeak(async () => {
        const gradients = objectiveGradients(model, savingLimit);
        const named =
          tuning === 'full'
            ? exportWeights(architecture, gradients)
            : exportAdapter(architecture, adapter.lora, gradients);
        expect(named.size).toBe(expected.length);
        for (const [key, wanted] of expected) {
          const got = named.get(key.slice('gradient.'.length))!;
          expect(got.shape).toEqual(wanted.shape);
          await expectClose(await got.read(), await wanted.read(), 1e-4);
        }
        return [...gradients.values()];
      });
    });
  });
});
