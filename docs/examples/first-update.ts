import * as tf from '@tensorflow/tfjs';
import { grpo, lossAndGradient, pipe, prepare, tokenMean } from 'polopt';
import { useBackend } from 'polopt/backend';

await useBackend();
const algorithm = pipe(grpo({ beta: 0 }), tokenMean());

// Two responses to one prompt: a right one of two tokens, and a wrong one of one.
const oldLogProbs = tf.tensor([-0.5, -1.2, -0.7, 0], [2, 2]);
const { batches } = await prepare(algorithm, {
  rewards: tf.tensor([1, 0]),
  groupIds: tf.tensor([0, 0]),
  mask: tf.tensor([1, 1, 1, 0], [2, 2]),
  oldLogProbs,
});
for (const batch of batches) {
  const { gradients } = lossAndGradient(algorithm, batch, { logProbs: oldLogProbs });
  console.log(await gradients.logProbs.array()); // [[-0.236, -0.236], [0.236, 0]]
}
