/**
 * Reciprocal Co-Training (arXiv 2604.16378). A policy classifies the rows of a table. A random forest
 * reads the table and the policy's embedding, and its opinion is part of the policy's reward. The two
 * are trained in turn.
 *
 * The reward, the loss and the alternation follow the authors' code. A small network stands in for
 * their language model, and a made-up table for their data. The best round is chosen on a validation
 * split, where their code looks at the test data. Every row here has a label, and those teach the policy
 * nearly as much without the forest's reward, so this shows the loop and not that it pays.
 *
 *     npx tsx examples/co-training.ts [SEED]
 */
import * as tf from '@tensorflow/tfjs';
import { RandomForestClassifier } from 'ml-random-forest';
import { entropyBonus, gradients, pipe, ppo, prepare, sampleTokens, tokenLogProbs } from 'polopt';
import { useBackend } from 'polopt/backend';

await useBackend('wasm');
let stream = Number(process.argv[2] ?? 0);
const newSeed = () => (stream = (Math.imul(stream, 1664525) + 1013904223) >>> 0);
const random = () => newSeed() / 2 ** 32;
const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

// A row is positive if many small signs add up. Trees, which split on one at a time, find that hard.
type Row = { features: number[]; label: number };
function newRow(): Row {
  const features = Array.from({ length: 12 }, () => 2 * random() - 1);
  const risk = mean(features.map((x, i) => (i % 2 ? x : -x))) + 0.2 * (random() - 0.5);
  return { features, label: Number(risk > 0.05) };
}
const table = (length: number) => Array.from({ length }, newRow);
const [training, validation, test] = [table(256), table(200), table(1000)];
const featuresOf = (rows: Row[]) => tf.tensor(rows.map(({ features }) => features));

// The policy: an embedding, with one head for the class and one for the value.
const kernelInitializer = () => tf.initializers.glorotUniform({ seed: newSeed() });
const dense = (units: number, activation?: 'tanh') => {
  const layer = tf.layers.dense({ units, activation, kernelInitializer: kernelInitializer() });
  return (x: tf.Tensor) => layer.apply(x) as tf.Tensor;
};
const [embed, classHead, valueHead] = [dense(16, 'tanh'), dense(2), dense(1)];

/** An episode has one token, which is the class. */
function model({ features, classes }: { features: tf.Tensor; classes: tf.Tensor }) {
  const embedding = embed(features);
  const logits = tf.expandDims(classHead(embedding), 1);
  return { ...tokenLogProbs({ logits, tokens: classes }), values: valueHead(embedding) };
}

/** The probability that each row is positive. */
type Classifier = (rows: Row[]) => number[];
const policy: Classifier = (rows) =>
  tf.tidy(() => {
    const probabilities = tf.softmax(classHead(embed(featuresOf(rows))));
    return Array.from(tf.slice(probabilities, [0, 1]).dataSync());
  });

/** The first five principal components of the training rows' embeddings, by orthogonal iteration. */
function principalAxes() {
  const embeddings = embed(featuresOf(training));
  const centered = tf.sub(embeddings, tf.mean(embeddings, 0));
  const covariance = tf.matMul(centered, centered, true);
  let axes = tf.eye(5, 16);
  for (let i = 0; i < 20; i++)
    axes = tf.linalg.gramSchmidt(tf.matMul<tf.Tensor2D>(axes, covariance)) as tf.Tensor2D;
  return axes.arraySync();
}

/** A forest over the table's features and the policy's embedding, as that is now. */
function fitForest(): Classifier {
  const axes = tf.tidy(principalAxes);
  const inputsOf = (rows: Row[]) =>
    tf.tidy(() => {
      const features = featuresOf(rows);
      const components = tf.matMul(embed(features), axes, false, true);
      return tf.concat([features, components], 1).arraySync() as number[][];
    });
  const forest = new RandomForestClassifier({
    nEstimators: 20,
    maxFeatures: 0.5,
    replacement: false,
    treeOptions: { maxDepth: 4 },
    noOOB: true,
    seed: newSeed() >>> 1,
  });
  forest.train(
    inputsOf(training),
    training.map(({ label }) => label),
  );
  // The share of trees that vote for 1. The library's `predictProbability` leaves out the first tree.
  return (rows) => forest.predictionValues(inputsOf(rows)).to2DArray().map(mean);
}

/** The forest's opinion of the chosen class, and the label's, which fears a missed positive most. */
function reward(chosen: number, label: number, forestSaysPositive: number) {
  const agreement = (chosen ? forestSaysPositive : 1 - forestSaysPositive) - 0.5;
  const byLabel = label ? (chosen ? 1 : -1.5) : chosen ? -0.2 : 0.2;
  return 2 * Math.min(Math.max(agreement, -0.45), 0.45) + 0.5 * byLabel;
}

// Our value loss has a factor of 1/2, so its default coefficient of 1 is the authors' 0.5.
const algorithm = pipe(ppo({ valueClip: Infinity }), entropyBonus({ coefficient: 0.05 }));
const optimizer = tf.train.adam(0.01);

async function trainPolicy(forest: Classifier) {
  const opinions = forest(training);
  for (let step = 0; step < 24; step++) {
    const first = (32 * step) % training.length;
    const rows = training.slice(first, first + 32);
    const rollouts = tf.tidy(() => {
      const features = featuresOf(rows);
      const drawn = sampleTokens({ logits: classHead(embed(features)) }, { seed: newSeed() });
      const [classes, chosen] = [tf.expandDims(drawn, 1), drawn.dataSync()];
      const { logProbs, values } = model({ features, classes });
      const rewards = rows.map(({ label }, i) =>
        reward(chosen[i] ?? 0, label, opinions[first + i] ?? 0),
      );
      return {
        features,
        classes,
        values,
        oldLogProbs: logProbs,
        rewards: tf.tensor(rewards),
        groupIds: tf.range(0, rows.length),
        mask: tf.ones(classes.shape),
      };
    });
    const { batches } = await prepare(algorithm, rollouts);
    for (let pass = 0; pass < 4; pass++)
      tf.tidy(() => optimizer.applyGradients(gradients(algorithm, batches, model).grads));
    tf.dispose([rollouts, batches]);
  }
}

/** The area under the ROC curve: how often a positive row is ranked above a negative one. */
function auc(classifier: Classifier, rows: Row[]) {
  const scoresOf = (wanted: number) => classifier(rows.filter(({ label }) => label === wanted));
  const negatives = scoresOf(0);
  return mean(scoresOf(1).map((p) => mean(negatives.map((n) => (1 + Math.sign(p - n)) / 2))));
}

const measure = (forest: Classifier) => ({
  validation: auc(policy, validation) + auc(forest, validation),
  policy: auc(policy, test),
  forest: auc(forest, test),
});

let forest = fitForest();
const before = measure(forest);
let best = before;
for (let round = 0; round < 3; round++) {
  await trainPolicy(forest);
  forest = fitForest();
  const result = measure(forest);
  if (result.validation > best.validation) best = result;
}

console.log(`The area under the ROC curve on ${test.length} held-out rows, where chance is 0.5`);
console.log(`Policy before: ${before.policy.toFixed(3)}`);
console.log(`Policy after: ${best.policy.toFixed(3)}`);
console.log(`Forest before: ${before.forest.toFixed(3)}`);
console.log(`Forest after: ${best.forest.toFixed(3)}`);
