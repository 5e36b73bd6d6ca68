/** Every recipe and plug-in must give on WebGPU what it gives on the cpu backend. It runs in browsers too. */
import * as tf from '@tensorflow/tfjs';

import { makeCase, mapValues, rolloutsOf } from '../../core/testing/cases.js';
import {
  type Algorithm,
  grpo,
  lossAndGradient,
  prepare,
  type Rollouts,
  type State,
} from '../src/index.js';
import { choices, recipes } from './compositions.js';

/** The loss and its gradient on each batch of a rollout per seed. From the third there are replays. */
async function numbersOf(algorithm: Algorithm<string, string>, seeds: number[]): Promise<number[]> {
  const numbers: number[] = [];
  let state: State = {};
  for (const seed of seeds) {
    const given = makeCase(seed, 16, 24);
    const rollouts = rolloutsOf(given) as Rollouts & { rowIds: tf.Tensor };
    const prepared = await prepare(algorithm, rollouts, state);
    for (const batch of prepared.batches) {
      const result = tf.tidy(() => {
        const outputs = mapValues(given.outputs, (grid) =>
          tf.gather(tf.tensor(grid), batch.rowIds),
        );
        const { value, gradients } = lossAndGradient(
          algorithm,
          batch,
          outputs as { logProbs: tf.Tensor },
        );
        return tf.concat(
          [value, ...Object.values(gradients)].map((each) => tf.reshape(each, [-1])),
        );
      });
      numbers.push(...(await result.data()));
      result.dispose();
    }
    state = prepared.state;
    tf.dispose([rollouts, prepared.batches]);
  }
  return numbers;
}

/** Throws at the first that does not. The `webgpu` backend must be loaded. */
export async function checkOnWebGpu(seeds: number[]) {
  const algorithms = [...recipes, ...choices.flat().map((plugin) => plugin(grpo()))];
  await tf.setBackend('cpu');
  const expected: number[][] = [];
  for (const algorithm of algorithms) expected.push(await numbersOf(algorithm, seeds));

  await tf.setBackend('webgpu');
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  let worst = 0;
  for (const [i, algorithm] of algorithms.entries()) {
    const [got, wanted = []] = [await numbersOf(algorithm, seeds), expected[i]];
    const error = Math.max(
      ...wanted.map((value, at) => Math.abs((got[at] ?? NaN) - value) / (1 + Math.abs(value))),
    );
    if (!(error <= 1e-5 && error >= 0) || got.length !== wanted.length) {
      throw new Error(
        `${algorithm.name} is wrong on WebGPU: it differs from the cpu backend by ${error}.`,
      );
    }
    worst = Math.max(worst, error);
  }
  return { count: algorithms.length, worst };
}
