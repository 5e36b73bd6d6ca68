/** What `browser.test.ts` bundles and runs in a page. */
import * as tf from '@tensorflow/tfjs';

import { registerWebGpuKernels } from '../../backend/src/browser.js';
import { sampleTokens, tokenLogProbs } from '../src/index.js';
import { checkOnWebGpu } from './on-webgpu.js';

async function check() {
  if (!(await tf.setBackend('webgpu'))) throw new Error('The page has no WebGPU.');
  registerWebGpuKernels();
  const { count } = await checkOnWebGpu([1]);
  const logits = tf.tensor([[0, Math.log(3), -Infinity]]);
  const { result, kernelNames } = await tf.profile(() => [
    tokenLogProbs({ logits, tokens: tf.tensor([1]) }).logProbs,
    sampleTokens({ logits: tf.mul(logits, 100) }, { seed: 0 }),
  ]);
  const [logProb, token] = await Promise.all(
    (result as tf.Tensor[]).map(async (x) => (await x.data())[0]),
  );
  return { count, logProb, token, kernelNames };
}

Object.assign(globalThis, { check });
