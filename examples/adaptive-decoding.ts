/**
 * Learning Adaptive LLM Decoding (arXiv 2603.09065). A frozen model may try several times, and is
 * right if any try is. With one try it should give its best guess, and with many it should vary them.
 * A small adapter learns to choose a way of decoding from the prompt and the budget.
 *
 * It follows a second-hand account of the paper's variant that chooses once for each prompt:
 * REINFORCE on correctness. A tiny transformer that guesses what an animal ate stands in for the
 * language model, and its entropy for what the paper's adapter reads of the prompt.
 *
 *     npx tsx examples/adaptive-decoding.ts [SEED]
 */
import * as tf from '@tensorflow/tfjs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineRecipe, gradients, linear, policyGradient, prepare, rloo } from 'polopt';
import { sampleTokens, tokenLogProbs } from 'polopt';
import { useBackend } from 'polopt/backend';
import { createPolicy } from 'polopt/lm';
import { trainSft } from 'polopt/trainer';

await useBackend('wasm');
const seed = Number(process.argv[2] ?? 0);
let stream = seed;
const newSeed = () => (stream = (Math.imul(stream, 1664525) + 1013904223) >>> 0);
const random = () => newSeed() / 2 ** 32;
const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)] as T;
const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

// Each animal has a favourite food, which it eats more or less often. Otherwise it eats any of five more.
const animals = ['cat', 'dog', 'hen', 'pig', 'rat', 'fox'];
const foods = ['fish', 'meat', 'corn', 'apples', 'cheese', 'eggs', 'bread', 'nuts', 'beans'];
function newMeal() {
  const animal = Math.floor(random() * animals.length);
  const rank = random() < 0.35 + 0.05 * animal ? 0 : pick([1, 2, 3, 4, 5]);
  return { prompt: `${animals[animal] ?? ''} ate`, answer: foods[(animal + rank) % foods.length] };
}

// The language model learns from past meals, and is then frozen.
const vocabulary = [...animals, 'ate', ...foods];
const frozen = createPolicy({
  vocabulary,
  unit: 'word',
  layers: 1,
  width: 16,
  heads: 2,
  maxLength: 4,
  seed,
});
const out = await mkdtemp(join(tmpdir(), 'adaptive-decoding-'));
const meals = Array.from({ length: 3840 }, newMeal);
await trainSft({
  policy: frozen,
  data: meals,
  batchSize: 64,
  learningRate: 0.02,
  checkpointEvery: 100,
  seed,
  out,
});
await rm(out, { recursive: true });

const strategies = [
  { temperature: 0 },
  { temperature: 0.5 },
  { temperature: 1, topK: 3 },
  { temperature: 1 },
  { temperature: 2 },
];

/** New meals to guess, each with a budget of tries and with what the adapter sees. */
async function newCases(count: number) {
  const cases = Array.from({ length: count }, () => {
    const { prompt, answer } = newMeal();
    return { prompt: frozen.encode(prompt), answer, budget: pick([1, 8]) };
  });
  const requests = cases.map(({ prompt }) => ({ prompt, seed }));
  const probes = await frozen.sample(requests, { maxNewTokens: 1, temperature: 0 });
  return cases.map((each, i) => ({
    ...each,
    features: [1, Math.log(each.budget) - 1, (probes[i]?.entropies?.[0] ?? 0) - 1.5],
  }));
}
type Case = Awaited<ReturnType<typeof newCases>>[number];

/** For each case, 1 if any of its tries under the strategy chosen for it is right. */
async function solve(cases: Case[], choices: ArrayLike<number>) {
  const solved = cases.map(() => 0);
  for (const [choice, strategy] of strategies.entries()) {
    const tries = cases.flatMap(({ prompt, answer, budget }, row) =>
      Array.from({ length: choices[row] === choice ? budget : 0 }, () => ({
        prompt,
        answer,
        row,
        seed: newSeed(),
      })),
    );
    const guesses = await frozen.sample(tries, { maxNewTokens: 1, ...strategy });
    tries.forEach(({ answer, row }, i) => {
      if (frozen.decode(guesses[i]?.tokens ?? []) === answer) solved[row] = 1;
    });
  }
  return solved;
}

// The adapter is one linear layer. Its episode has one token, which is the strategy.
const weights = tf.variable(tf.zeros([3, strategies.length]));
const featuresOf = (cases: Case[]) => tf.tensor(cases.map(({ features }) => features));
const choose = (cases: Case[]) =>
  tf.tidy(() =>
    sampleTokens({ logits: linear(featuresOf(cases), weights) }, { seed: newSeed() }).dataSync(),
  );
const adapter = ({ features, choices }: { features: tf.Tensor; choices: tf.Tensor }) =>
  tokenLogProbs({ logits: tf.expandDims(linear(features, weights), 1), tokens: choices });

const heldOut = await newCases(1000);
const accuracy = async (choices: ArrayLike<number>) => mean(await solve(heldOut, choices));
const fixed: number[] = [];
for (const choice of strategies.keys()) fixed.push(await accuracy(heldOut.map(() => choice)));
console.log(
  `How often a try is right, on ${heldOut.length} held-out meals with budgets of 1 and 8`,
);
console.log(`The best fixed strategy: ${Math.max(...fixed).toFixed(3)}`);
console.log(`Before: ${(await accuracy(choose(heldOut))).toFixed(3)}`);

// REINFORCE. Each case is tried four times, and the other three rewards are the baseline.
const algorithm = defineRecipe('reinforce', [rloo(), policyGradient()]);
const optimizer = tf.train.adam(0.2);
for (let step = 0; step < 50; step++) {
  const cases = (await newCases(32)).flatMap((each) => [each, each, each, each]);
  const chosen = choose(cases);
  const rewards = await solve(cases, chosen);
  const rollouts = tf.tidy(() => {
    const columns = { features: featuresOf(cases), choices: tf.tensor(chosen, [cases.length, 1]) };
    return {
      ...columns,
      rewards: tf.tensor(rewards),
      groupIds: tf.tensor(cases.map((_, row) => Math.floor(row / 4))),
      mask: tf.ones([cases.length, 1]),
      oldLogProbs: adapter(columns).logProbs,
    };
  });
  const { batches } = await prepare(algorithm, rollouts);
  tf.tidy(() => optimizer.applyGradients(gradients(algorithm, batches, adapter).grads));
  tf.dispose([rollouts, batches]);
}

const choices = choose(heldOut);
console.log(`After: ${(await accuracy(choices)).toFixed(3)}`);
for (const budget of [1, 8]) {
  const counts = strategies.map(
    (_, choice) =>
      heldOut.filter((each, i) => each.budget === budget && choices[i] === choice).length,
  );
  const usual = strategies[counts.indexOf(Math.max(...counts))];
  console.log(`  With a budget of ${budget} it mostly chooses`, usual);
}
