// Run in a user's project: `node losses.js PACKAGE CORE`. Prints the package's exports, and the loss
// of one small batch under each recipe and plug-in that needs no options and no other columns.
import * as tf from '@tensorflow/tfjs';
import { argv, stdout } from 'node:process';

const [library, core] = await Promise.all(argv.slice(2).map((name) => import(name)));
await tf.setBackend('cpu');

const perToken = (offset) => tf.linspace(-2, -1, 8).add(offset).reshape([4, 2]);
const rollouts = {
  rewards: tf.tensor([1, 0, 0.25, 1]),
  groupIds: tf.tensor([0, 0, 1, 1]),
  mask: tf.tensor([1, 1, 1, 0, 1, 1, 1, 1], [4, 2]),
  oldLogProbs: perToken(0),
  refLogProbs: perToken(-0.1),
  samplerLogProbs: perToken(0.001),
  entropies: perToken(3),
};
const base = core.defineRecipe('base', [
  core.defineStep({ name: 'raw', estimate: ({ rewards }) => ({ advantages: rewards }) }),
  core.tokenRatio(),
  core.defineStep({
    name: 'plain',
    surrogate: ({ advantages }, { ratio }) => ({ loss: ratio.mul(advantages).neg() }),
  }),
  core.tokenMean(),
]);

async function algorithmOf(make) {
  try {
    const made = await make();
    return made.step ? made(base) : made;
  } catch {
    return undefined; // A plain function, which needs tensors.
  }
}

const losses = {};
for (const [name, make] of Object.entries(library)) {
  const algorithm = await algorithmOf(make);
  if (!algorithm?.steps || algorithm.outputs.length > 0) continue;
  if (!algorithm.needs.every((column) => column in rollouts)) continue;
  const { batches } = await core.prepare(algorithm, rollouts);
  losses[name] = batches.map((batch) =>
    core.loss(algorithm, batch, { logProbs: batch.oldLogProbs.add(0.05) }).value.arraySync(),
  );
}
stdout.write(JSON.stringify({ names: Object.keys(library), losses }));
