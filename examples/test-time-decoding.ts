/**
 * Adaptive decoding at test time (arXiv 2603.18428). A frozen model writes a summary, and before each
 * word a small network sets its temperature and top-p. A cold model goes round in circles, and a hot
 * one writes nonsense. The network learns when to be which.
 *
 * It follows a second-hand account of the paper: a two-layer network, the two ranges, PPO, and the
 * parts of the reward. That account gives no weights for repetition and completeness, so those are
 * ours, as is what the network sees. Counts of word pairs in the source stand in for the language model.
 *
 *     npx tsx examples/test-time-decoding.ts [SEED]
 */
import * as tf from '@tensorflow/tfjs';
import { gradients, ppo, prepare } from 'polopt';
import { useBackend } from 'polopt/backend';

await useBackend('wasm');
let stream = Number(process.argv[2] ?? 0);
const newSeed = () => (stream = (Math.imul(stream, 1664525) + 1013904223) >>> 0);
const random = () => newSeed() / 2 ** 32;
const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)] as T;
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

// A summary reads "today foxes chased the hen behind the barn ."
const slots = [
  ...['foxes dogs cats', 'chased saw found met', 'the', 'hen owl rat'],
  ...['in near behind', 'the', 'barn yard wood shed', '.'],
].map((words) => words.split(' '));
const vocabulary = [...new Set(slots.flat())];
const maxLength = 14;

/** The source is eight witnesses' reports of one event. They get words wrong, and half break off. */
function newStory() {
  const reference = slots.map(pick);
  const reports = Array.from({ length: 8 }, () => {
    const words = slots.map((others, i) => (random() < 0.6 ? reference[i] : pick(others)));
    return ['today', ...words.slice(0, random() < 0.5 ? 4 : undefined)];
  });
  return { reference, reports };
}
type Story = ReturnType<typeof newStory>;

/** The frozen model: each word's chance to follow `last`, by how often it does in the source. */
function predict({ reports }: Story, last: string) {
  const followers = reports.flatMap((words) => words.filter((_, i) => words[i - 1] === last));
  const total = followers.length + 0.1 * vocabulary.length;
  return vocabulary
    .map((word) => ({ word, p: (followers.filter((each) => each === word).length + 0.1) / total }))
    .sort((a, b) => b.p - a.p);
}

/** An action is two numbers, squashed to a temperature of 0.2 to 1.2 and a top-p of 0.8 to 1. */
function draw(candidates: ReturnType<typeof predict>, [a = 0, b = 0]: number[]) {
  const [temperature, topP] = [0.7 + 0.5 * Math.tanh(a), 0.9 + 0.1 * Math.tanh(b)];
  const weights = candidates.map(({ p }) => p ** (1 / temperature));
  let mass = 0;
  const running = weights.map((weight) => (mass += weight));
  const point = random() * (running.find((upTo) => upTo >= topP * mass) ?? mass);
  return candidates[running.findIndex((upTo) => upTo >= point)]?.word ?? '.';
}

/** The length of the longest common subsequence. */
function overlap(a: string[], b: string[]) {
  let best = b.map(() => 0);
  for (const word of a) {
    let left = 0;
    best = best.map(
      (above, j) => (left = word === b[j] ? (best[j - 1] ?? 0) + 1 : Math.max(above, left)),
    );
  }
  return best.at(-1) ?? 0;
}

function reward(words: string[], { reference }: Story) {
  const rougeL = (2 * overlap(words, reference)) / (words.length + reference.length);
  const length = Math.max(0, 1 - Math.abs(words.length / reference.length - 1));
  const coverage = reference.filter((word) => words.includes(word)).length / reference.length;
  const repetition =
    1 - new Set(words.map((word, i) => [words[i - 1], word].join())).size / words.length;
  const completeness = Number(words.at(-1) === '.');
  return 0.5 * rougeL + 0.2 * length + 0.1 * coverage - 0.1 * repetition + 0.1 * completeness;
}

/** Summarises stories side by side. Before each word, `act` gives an action for each state. */
function summarize(stories: Story[], act: (states: number[][]) => number[][]) {
  const episodes = stories.map((story) => ({
    story,
    words: [] as string[],
    states: [] as number[][],
    actions: [] as number[][],
  }));
  for (let t = 0; t < maxLength; t++) {
    const open = episodes.flatMap((episode) => {
      if (episode.words.at(-1) === '.') return [];
      const candidates = predict(episode.story, episode.words.at(-1) ?? 'today');
      const entropy = -sum(candidates.map(({ p }) => p * Math.log(p)));
      const wouldRepeat = episode.words.includes(candidates[0]?.word ?? '');
      return { episode, candidates, state: [entropy - 2, t / 4 - 1, wouldRepeat ? 1 : -1] };
    });
    if (open.length === 0) break;
    const actions = act(open.map(({ state }) => state));
    open.forEach(({ episode, candidates, state }, i) => {
      const action = actions[i] ?? [];
      episode.states.push(state);
      episode.actions.push(action);
      episode.words.push(draw(candidates, action));
    });
  }
  return episodes.map((episode) => ({ ...episode, reward: reward(episode.words, episode.story) }));
}

// In training, an action is drawn from a normal distribution around the actor's output.
const spread = 1;
function network(outputs: number) {
  const kernelInitializer = tf.initializers.glorotUniform({ seed: newSeed() });
  const hidden = tf.layers.dense({ units: 32, activation: 'tanh', kernelInitializer });
  const last = tf.layers.dense({ units: outputs, kernelInitializer: 'zeros' });
  return (states: tf.Tensor) => last.apply(hidden.apply(states)) as tf.Tensor;
}
const [actor, critic] = [network(2), network(1)];
const actWith = (noise: number) => (states: number[][]) =>
  tf.tidy(() => {
    const draws = tf.randomNormal([states.length, 2], 0, noise, 'float32', newSeed());
    return tf.add(actor(tf.tensor(states)), draws).arraySync() as number[][];
  });

// A loss needs only log-probs, so an action need not be a token. The density's constant drops out.
const model = ({ states, actions }: { states: tf.Tensor; actions: tf.Tensor }) => ({
  logProbs: tf.div(tf.sum(tf.square(tf.sub(actions, actor(states))), -1), -2 * spread ** 2),
  values: tf.squeeze(critic(states), [-1]),
});

const heldOut = Array.from({ length: 600 }, newStory);
const meanReward = (act: ReturnType<typeof actWith>) =>
  sum(summarize(heldOut, act).map((episode) => episode.reward)) / heldOut.length;
// The fixed settings span both ranges.
const fixed = [-Infinity, -0.7, -0.2, 0, 0.2, 0.7, Infinity].flatMap((a) =>
  [-Infinity, 0, Infinity].map((b) => meanReward((states) => states.map(() => [a, b]))),
);
console.log(`The mean reward on ${heldOut.length} held-out stories`);
console.log(`The best fixed setting: ${Math.max(...fixed).toFixed(3)}`);
console.log(`Before: ${meanReward(actWith(0)).toFixed(3)}`);

const algorithm = ppo({ lambda: 0.8 });
const optimizer = tf.train.adam(0.01);
for (let step = 0; step < 40; step++) {
  const episodes = summarize(Array.from({ length: 128 }, newStory), actWith(spread));
  const pad = <T>(row: T[], filler: T) =>
    Array.from({ length: maxLength }, (_, t) => row[t] ?? filler);
  const rollouts = tf.tidy(() => {
    const states = tf.tensor(episodes.map((episode) => pad(episode.states, [0, 0, 0])));
    const actions = tf.tensor(episodes.map((episode) => pad(episode.actions, [0, 0])));
    const { logProbs, values } = model({ states, actions });
    return {
      states,
      actions,
      values,
      oldLogProbs: logProbs,
      rewards: tf.tensor(episodes.map((episode) => episode.reward)),
      groupIds: tf.range(0, episodes.length),
      mask: tf.tensor(
        episodes.map(({ words }) =>
          pad(
            words.map(() => 1),
            0,
          ),
        ),
      ),
    };
  });
  const { batches } = await prepare(algorithm, rollouts);
  for (let epoch = 0; epoch < 2; epoch++)
    tf.tidy(() => optimizer.applyGradients(gradients(algorithm, batches, model).grads));
  tf.dispose([rollouts, batches]);
}
console.log(`After: ${meanReward(actWith(0)).toFixed(3)}`);
