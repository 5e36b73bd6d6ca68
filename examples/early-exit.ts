/**
 * LoopRPT (arXiv 2603.19714). A looped model applies one block up to four times for each token, and
 * after each loop a gate may stop it. The gate learns, from a reward, to think only as long as needed.
 *
 * It follows second-hand accounts of the paper: the reward, the hardest fifth of tokens, the noisy
 * rollouts, the moving-average teacher and the four terms of the loss. Those accounts lack the terms'
 * weights and the cost of a loop, so these are ours. The reward leaves out the teacher's baseline,
 * which is the same for every exit and so drops out of the advantages. A small recurrent block stands
 * in for the looped transformer: in place of attention, each loop reads one letter further back.
 *
 *     npx tsx examples/early-exit.ts [SEED]
 */
import * as tf from '@tensorflow/tfjs';
import { defineRecipe, defineStep, entropyBonus, gatherRows, gradients, linear } from 'polopt';
import { groupAdvantages, groupRelative, klEstimate, policyGradient, prepare } from 'polopt';
import { sampleTokens, stopGradient, tokenLogProbs, topEntropyTokens } from 'polopt';
import { useBackend } from 'polopt/backend';

await useBackend('wasm');
let stream = Number(process.argv[2] ?? 0);
const newSeed = () => (stream = (Math.imul(stream, 1664525) + 1013904223) >>> 0);
const random = () => newSeed() / 2 ** 32;
const [letters, loops, width, groupSize] = [6, 4, 32, 8];

// The text runs abcdefabc…, and some of its letters are smudged. To predict the next, the model has to
// look back to one that it can read. So some tokens take one loop, and some all four.
// Both are `[N,loops]`: the last letters, newest first, and the next one, repeated for each loop.
type Tokens = { context: tf.Tensor; next: tf.Tensor };
function newText(length: number, smudged = 0.6 * random()): Tokens {
  const [first, smudge] = [Math.floor(random() * letters), letters];
  const text = Array.from({ length: length + loops }, (_, t) => (first + t) % letters);
  const seen = text.map((letter) => (random() < smudged ? smudge : letter));
  const context = Array.from({ length }, (_, t) => seen.slice(t, t + loops).reverse());
  return {
    context: tf.tensor(context, [length, loops], 'int32'),
    next: tf.tensor(
      text.slice(loops).map((letter) => Array<number>(loops).fill(letter)),
      [length, loops],
      'int32',
    ),
  };
}

const matrix = (rows: number, columns: number, scale = rows ** -0.5) =>
  tf.variable(tf.randomNormal([rows, columns], 0, scale, 'float32', newSeed()));
const student = {
  embedding: matrix(letters + 1, width, 1),
  inner: matrix(width, width),
  outer: matrix(width, width),
  head: matrix(width, letters),
  gate: matrix(width, 1, 1e-3),
};
type Weights = typeof student;

/** For N tokens, what the model would predict after each loop, and where it stops. */
function run(weights: Weights, { context, next }: Tokens, noise?: tf.Tensor) {
  const [states, noises] = [[] as tf.Tensor[], noise && tf.unstack(noise, 1)];
  for (const [k, letter] of tf.unstack(context, 1).entries()) {
    const state = states.at(-1) ?? tf.zeros([letter.size, width]);
    const read = tf.relu(
      tf.add(linear(state, weights.inner), gatherRows(weights.embedding, letter)),
    );
    states.push(tf.add(tf.tanh(linear(read, weights.outer)), noises?.[k] ?? 0));
  }
  // The log-prob of going on past all earlier gates and stopping at this one. The last loop must stop.
  const exits: tf.Tensor[] = [];
  let goesOn = tf.zeros([context.shape[0], 1]);
  for (const state of states.slice(0, -1)) {
    const gate = linear(state, weights.gate);
    exits.push(tf.add(goesOn, tf.logSigmoid(gate)));
    goesOn = tf.add(goesOn, tf.logSigmoid(tf.neg(gate)));
  }
  const logits = linear(tf.stack(states, 1), weights.head);
  return {
    logits,
    ...tokenLogProbs({ logits, tokens: next }),
    exits: tf.concat([...exits, goesOn], 1),
  };
}

/** The mean of `[N,loops]` values under the model's choice of exit, as `[N,1]`. */
const atExit = (exits: tf.Tensor, values: tf.Tensor) =>
  tf.sum(tf.mul(tf.exp(exits), values), 1, true);
const loopCounts = tf.range(1, loops + 1);

// Pretraining teaches every loop to predict, and leaves the gate a toss of a coin.
const pretrainer = tf.train.adam(0.02);
for (let step = 0; step < 100; step++)
  pretrainer.minimize(() => tf.neg(tf.mean<tf.Scalar>(run(student, newText(128)).logProbs)));

const heldOut = newText(2000, 1 / 3);
function report(when: string) {
  tf.tidy(() => {
    const { logits, exits } = run(student, heldOut);
    const show = (values: tf.Tensor) =>
      (tf.mean(atExit(exits, values)).arraySync() as number).toFixed(3);
    const isRight = tf.cast(tf.equal(tf.argMax(logits, 2), heldOut.next), 'float32');
    console.log(`Accuracy ${when}: ${show(isRight)}`);
    console.log(`Loops ${when}: ${show(loopCounts)}`);
  });
}
console.log(
  `The accuracy and the mean loops for a token, on ${heldOut.next.shape[0]} held-out tokens`,
);
report('before');

const names = Object.keys(student) as (keyof Weights)[];
const teacher = Object.fromEntries(
  names.map((name) => [name, tf.variable(student[name], false)]),
) as Weights;

/** A group of rollouts for each hard token of a new text. A rollout has one token, which is its exit. */
function rollOut() {
  const text = newText(160);
  const judged = run(teacher, text);
  const entropies = atExit(judged.exits, judged.entropies);
  const mask = tf.onesLike(entropies);
  const isHard = topEntropyTokens({ entropies, mask }, { share: 0.2 }).dataSync();
  const hard = [...isHard.keys()].filter((t) => isHard[t]);
  const groupIds = tf.tensor(
    hard.flatMap((t) => Array<number>(groupSize).fill(t)),
    undefined,
    'int32',
  );
  const tokens = {
    context: gatherRows(text.context, groupIds),
    next: gatherRows(text.next, groupIds),
  };

  // The reward of each exit. A loop costs more where the teacher is sure.
  const sureness = tf.sub(1, tf.div(entropies, Math.log(letters)));
  const cost = tf.mul(tf.mul(0.1, tf.add(1, sureness)), loopCounts);
  const byExit = tf.sub(run(student, tokens).logProbs, gatherRows(cost, groupIds));

  // How far each exit's reward lies above those of the token's other exits.
  const rows = groupIds.size;
  const rowIds = tf.floorDiv(tf.range(0, rows * loops), loops);
  const standardized = groupAdvantages({ rewards: tf.reshape(byExit, [-1]), groupIds: rowIds });

  // Each rollout shakes the states, and then draws an exit.
  const noise = tf.randomNormal([rows, loops, width], 0, 0.1, 'float32', newSeed());
  const { exits } = run(student, tokens, noise);
  const exit = sampleTokens({ logits: exits }, { seed: newSeed() });
  const atChosen = (values: tf.Tensor) => tf.sum(tf.mul(tf.oneHot(exit, loops), values), 1);
  return {
    ...tokens,
    noise,
    groupIds,
    exit: tf.expandDims(exit, 1),
    boosts: tf.add(1, tf.relu(tf.reshape(standardized, [rows, loops]))),
    taught: gatherRows(judged.logProbs, groupIds),
    rewards: atChosen(byExit),
    oldLogProbs: tf.expandDims(atChosen(exits), 1),
    mask: tf.ones([rows, 1]),
  };
}

function model(batch: ReturnType<typeof rollOut>) {
  const noisy = run(student, batch, batch.noise);
  const { logProbs, exits } = run(student, batch);
  return {
    ...tokenLogProbs({ logits: tf.expandDims(noisy.exits, 1), tokens: batch.exit }),
    // Every loop goes on learning to predict, most of all the one that earns most.
    representation: tf.neg(atExit(stopGradient(exits), tf.mul(batch.boosts, logProbs))),
    teacherKl: tf.mean(klEstimate({ logProbs, refLogProbs: batch.taught }), 1, true),
  };
}

const algorithm = defineRecipe('loopRpt', [
  groupRelative(),
  policyGradient(),
  entropyBonus({ coefficient: 0.05 }),
  defineStep({
    name: 'prediction',
    outputs: ['representation', 'teacherKl'],
    term: (_, { representation, teacherKl }) => ({
      loss: tf.mul(0.1, tf.add(representation, teacherKl)),
    }),
  }),
]);
// The gate has everything to learn. The rest, which now sees only hard tokens, must not forget the others.
const [gateOptimizer, optimizer] = [tf.train.adam(0.03), tf.train.adam(0.0003)];
for (let step = 0; step < 80; step++) {
  const rollouts = tf.tidy(rollOut);
  const { batches } = await prepare(algorithm, rollouts);
  tf.tidy(() => {
    const { [student.gate.name]: tensor, ...rest } = gradients(algorithm, batches, model).grads;
    if (tensor) gateOptimizer.applyGradients([{ name: student.gate.name, tensor }]);
    optimizer.applyGradients(rest);
    for (const name of names)
      teacher[name].assign(tf.add(tf.mul(0.995, teacher[name]), tf.mul(0.005, student[name])));
  });
  tf.dispose([rollouts, batches]);
}
report('after');
