/**
 * PPO (Schulman et al. 2017) balances a pole on a cart. There is no language model: an episode is a
 * row of the batch, and a push to the left or the right is a token.
 *
 * The physics and the limit of 200 steps are those of Gym's CartPole-v0. The loss is the paper's,
 * plus the usual clip on the critic's values. The actor and the critic share no weights.
 *
 *     npx tsx examples/cartpole.ts [SEED]
 */
import * as tf from '@tensorflow/tfjs';
import { gradients, miniBatches, ppo, prepare, sampleTokens, tokenLogProbs } from 'polopt';
import { useBackend } from 'polopt/backend';

await useBackend('wasm');
let stream = Number(process.argv[2] ?? 0);
const newSeed = () => (stream = (Math.imul(stream, 1664525) + 1013904223) >>> 0);
const random = () => newSeed() / 2 ** 32;

// The environment.
type State = [place: number, speed: number, angle: number, spin: number];
const timeLimit = 200;
const start = () => Array.from({ length: 4 }, () => 0.1 * random() - 0.05) as State;
const isUp = ([place, , angle]: State) => Math.abs(place) <= 2.4 && Math.abs(angle) <= Math.PI / 15;

function advance([place, speed, angle, spin]: State, push: number): State {
  const [gravity, mass, poleMass, halfLength, tick] = [9.8, 1.1, 0.1, 0.5, 0.02];
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const drive = ((push ? 10 : -10) + poleMass * halfLength * spin ** 2 * sin) / mass;
  const turn =
    (gravity * sin - cos * drive) / (halfLength * (4 / 3 - (poleMass * cos ** 2) / mass));
  const gain = drive - (poleMass * halfLength * turn * cos) / mass;
  return [place + tick * speed, speed + tick * gain, angle + tick * spin, spin + tick * turn];
}

// The model. It takes states with any leading axes.
function network(outputs: number) {
  const kernelInitializer = () => tf.initializers.glorotUniform({ seed: newSeed() });
  const layers = [
    tf.layers.dense({ units: 32, activation: 'tanh', kernelInitializer: kernelInitializer() }),
    tf.layers.dense({ units: outputs, kernelInitializer: 'zeros' }),
  ];
  // The angle is small beside the other numbers, so it is scaled up.
  return (states: tf.Tensor) =>
    layers.reduce((x, layer) => layer.apply(x) as tf.Tensor, tf.mul(states, [1, 1, 10, 1]));
}
const [actor, critic] = [network(2), network(1)];
const valueOf = (states: tf.Tensor) => tf.squeeze(critic(states), [-1]);
const model = ({ states, pushes }: { states: tf.Tensor; pushes: tf.Tensor }) => ({
  logProbs: tokenLogProbs({ logits: actor(states), tokens: pushes }).logProbs,
  values: valueOf(states),
});

/** Plays episodes side by side, each from a new start, until the pole falls or the time is up. */
function play(count: number) {
  const episodes = Array.from({ length: count }, () => ({
    now: start(),
    states: [] as State[],
    pushes: [] as number[],
  }));
  for (let t = 0; t < timeLimit; t++) {
    const running = episodes.filter(({ now }) => isUp(now));
    if (running.length === 0) break;
    const pushes = tf.tidy(() => {
      const logits = actor(tf.tensor(running.map(({ now }) => now)));
      return sampleTokens({ logits }, { seed: newSeed() }).dataSync();
    });
    running.forEach((episode, i) => {
      const push = pushes[i] ?? 0;
      episode.states.push(episode.now);
      episode.pushes.push(push);
      episode.now = advance(episode.now, push);
    });
  }
  return episodes;
}

const gamma = 0.98;

function rollOut(count: number) {
  const episodes = play(count);
  const length = Math.max(...episodes.map(({ pushes }) => pushes.length));
  const pad = <T>(row: T[], filler: T) => Array.from({ length }, (_, t) => row[t] ?? filler);
  const states = tf.tensor(episodes.map(({ states }) => pad(states, [0, 0, 0, 0])));
  const pushes = tf.tensor(episodes.map(({ pushes }) => pad(pushes, 0)));
  const mask = tf.tensor(
    episodes.map(({ pushes }) =>
      pad(
        pushes.map(() => 1),
        0,
      ),
    ),
  );
  const { logProbs, values } = model({ states, pushes });
  const wasCutOff = tf.tensor(episodes.map(({ now }) => Number(isUp(now))));
  return {
    states,
    pushes,
    mask,
    values,
    oldLogProbs: logProbs,
    groupIds: tf.range(0, count),
    // There is no outcome, only a reward for each step. At this size, values lie between 0 and 1.
    rewards: tf.zeros([count]),
    tokenRewards: tf.mul(mask, 1 - gamma),
    // A pole that is still up would have gone on earning. Without this, the limit looks like a fall.
    finalValues: tf.mul(wasCutOff, valueOf(tf.tensor(episodes.map(({ now }) => now)))),
  };
}

const meanSteps = () => play(100).reduce((sum, { pushes }) => sum + pushes.length, 0) / 100;
console.log(`The mean steps for which the pole stays up, of ${timeLimit}, from 100 new starts`);
console.log(`Before: ${meanSteps().toFixed(1)}`);

const algorithm = ppo({ gamma });
const optimizer = tf.train.adam(0.01);
for (let step = 0; step < 30; step++) {
  const rollouts = tf.tidy(() => rollOut(16));
  const { batches } = await prepare(algorithm, rollouts);
  for (let epoch = 0; epoch < 2; epoch++) {
    tf.tidy(() => {
      const minis = batches.flatMap((batch) => miniBatches(batch, { size: 8, seed: newSeed() }));
      for (const mini of minis) optimizer.applyGradients(gradients(algorithm, [mini], model).grads);
    });
  }
  tf.dispose([rollouts, batches]);
}
console.log(`After: ${meanSteps().toFixed(1)}`);
