/**
 * PPOpt (arXiv 2602.12394). A policy reads a user's earlier remarks and new prompt. It writes a
 * profile of the user, and then a better prompt for an assistant that it cannot change.
 *
 * The reward and the settings of GRPO follow the authors' code, in the configuration that also scores
 * the profile. A tiny transformer stands in for the policy. A few rules stand in for the users, the
 * assistant and the two judges, which in the paper are language models.
 *
 *     npx tsx examples/prompt-rewriting.ts [SEED]
 */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { grpo } from 'polopt';
import { useBackend } from 'polopt/backend';
import { createPolicy, loadPolicy } from 'polopt/lm';
import { type RewardInput, train, trainSft } from 'polopt/trainer';

await useBackend('wasm');
const seed = Number(process.argv[2] ?? 0);
let stream = seed;
const random = () => (stream = (Math.imul(stream, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)] as T;
const runs = await mkdtemp(join(tmpdir(), 'prompt-rewriting-'));

// A user has one trait of each pair. It shows only in their remarks.
const patience = [
  { name: 'hurried', remarks: ['tldr', 'hurry', 'shorter'], wants: 'briefly' },
  { name: 'curious', remarks: ['more', 'why', 'continue'], wants: 'fully' },
];
const skill = [
  { name: 'novice', remarks: ['huh', 'lost', 'jargon'], wants: 'simply' },
  { name: 'expert', remarks: ['proof', 'source', 'obviously'], wants: 'formally' },
];
const topics = ['tides', 'taxes', 'genes', 'chess'];

// A third of the ways to combine two remarks and a topic are held out.
const cases = patience.flatMap((first) =>
  skill.flatMap((second) =>
    first.remarks.flatMap((a, i) =>
      second.remarks.flatMap((b, j) =>
        topics.map((topic, k) => ({
          prompt: `${a} ${b} explain ${topic}`,
          topic,
          traits: [first, second],
          isHeldOut: (i + j + k) % 3 === 0,
        })),
      ),
    ),
  ),
);
type Case = (typeof cases)[number];
const data = cases.filter(({ isHeldOut }) => !isHeldOut);
const evalData = cases.filter(({ isHeldOut }) => isHeldOut);

/** The frozen assistant. It explains the first topic, in the first manner of each pair that is asked for. */
function assistant(prompt: string) {
  const first = (known: string[]) => prompt.split(' ').find((word) => known.includes(word));
  const manners = [patience, skill].map((pair) => first(pair.map(({ wants }) => wants)));
  return { topic: first(topics), manners };
}

/** A user likes an answer only if it is on their topic, and suits both their traits. */
const isLiked = ({ topic, traits }: Case, answer: ReturnType<typeof assistant>) =>
  answer.topic === topic && traits.every(({ wants }, i) => answer.manners[i] === wants);

// A response reads "hurried expert : explain tides briefly formally".
function preferred({ example, completion }: RewardInput) {
  const [user, [, rewritten = '']] = [example as Case, completion.split(' : ')];
  return isLiked(user, assistant(rewritten)) && !isLiked(user, assistant(user.prompt));
}

function profile({ example, completion }: RewardInput) {
  const words = completion.split(' ');
  const score = 1 + 2 * (example as Case).traits.filter(({ name }, i) => words[i] === name).length;
  return (score - 1) / 4;
}

// In place of pretraining, the model learns the form of a response, from ones about random users.
const lessons = Array.from({ length: 2000 }, () => {
  const [{ prompt, topic }, a, b] = [pick(data), pick(patience), pick(skill)];
  return { prompt, completion: `${a.name} ${b.name} : explain ${topic} ${a.wants} ${b.wants}` };
});
const vocabulary = [...patience, ...skill]
  .flatMap(({ name, remarks, wants }) => [name, ...remarks, wants])
  .concat(topics, 'explain', ':');
await trainSft({
  policy: createPolicy({
    vocabulary,
    unit: 'word',
    layers: 1,
    width: 32,
    heads: 4,
    maxLength: 12,
    seed,
  }),
  data: lessons,
  steps: 80,
  batchSize: 16,
  learningRate: 0.01,
  checkpointEvery: 100,
  seed,
  out: join(runs, 'start'),
});

// Loading the result makes it the reference of the KL penalty.
const policy = await loadPolicy(join(runs, 'start'), { lora: false });
const summary = await train({
  policy,
  algorithm: grpo({ beta: 0.1, std: 'population' }),
  data,
  evalData,
  // The first reward is the one that accuracy counts.
  rewards: [
    { score: preferred, weight: 0.7 },
    { score: profile, weight: 0.3 },
  ],
  steps: 60,
  promptsPerStep: 8,
  groupSize: 8,
  maxNewTokens: 8,
  learningRate: 0.005,
  checkpointEvery: 100,
  seed,
  out: join(runs, 'grpo'),
});
await rm(runs, { recursive: true });

console.log(
  `How often the rewritten prompt's answer is preferred, in ${evalData.length} held-out cases`,
);
console.log(`Before: ${summary.eval.before?.toFixed(3) ?? ''}`);
console.log(`After: ${summary.eval.after?.toFixed(3) ?? ''}`);
for (const { prompt } of evalData.filter((_, i) => i % 13 === 0)) {
  const request = { prompt: policy.encode(prompt), seed };
  const [written] = await policy.sample([request], { maxNewTokens: 8, temperature: 0 });
  console.log(`  ${prompt} → ${policy.decode(written?.tokens ?? [])}`);
}
