import * as tf from '@tensorflow/tfjs';
import { gatherRows, gradients, grpo, microBatches, miniBatches } from 'polopt';
import { prepare, sampleTokens, tokenLogProbs } from 'polopt';

// The smallest of models: a row of logits for each of four prompts. It should echo its prompt.
const table = tf.variable(tf.zeros([4, 4]));
const model = ({ prompts, tokens }: { prompts: tf.Tensor; tokens: tf.Tensor }) =>
  tokenLogProbs({ logits: gatherRows(table, prompts), tokens });
const [algorithm, optimizer] = [grpo({ beta: 0 }), tf.train.adam(0.1)];

for (let seed = 0; seed < 20; seed++) {
  const rollouts = tf.tidy(() => {
    const groupIds = tf.tile(tf.range(0, 4, 1, 'int32'), [8]);
    const drawn = sampleTokens({ logits: gatherRows(table, groupIds) }, { seed });
    const columns = { prompts: groupIds.expandDims(1), tokens: drawn.expandDims(1) };
    const [rewards, oldLogProbs] = [tf.equal(drawn, groupIds), model(columns).logProbs];
    return { ...columns, rewards, groupIds, oldLogProbs, mask: tf.ones([32, 1]) };
  });
  const { batches } = await prepare(algorithm, rollouts);
  tf.tidy(() => {
    for (const mini of batches.flatMap((batch) => miniBatches(batch, { size: 16 }))) {
      optimizer.applyGradients(gradients(algorithm, microBatches(mini, { size: 8 }), model).grads);
    }
  });
  tf.dispose([rollouts, batches]);
}
console.log(await table.argMax(1).array()); // [0, 1, 2, 3]
