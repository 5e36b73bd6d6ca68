/**
 * OPQE (arXiv 2510.17139). People ask in everyday words, and the documents are in doctors' words. A
 * policy writes a pseudo-document, the search runs on the query joined to it, and the ranking is the
 * reward. Nobody tells the policy which words mean the same.
 *
 * It follows a second-hand account of the paper: PPO with a KL penalty, on a format check times
 * NDCG@10. A tiny transformer stands in for the language model, and MiniSearch's BM25 over made-up
 * documents for the retriever.
 *
 *     npx tsx examples/query-expansion.ts [SEED]
 */
import MiniSearch from 'minisearch';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { klReward, pipe, ppo } from 'polopt';
import { useBackend } from 'polopt/backend';
import { createPolicy, loadPolicy } from 'polopt/lm';
import { type RewardInput, train, trainSft } from 'polopt/trainer';

await useBackend('wasm');
const seed = Number(process.argv[2] ?? 0);
const runs = await mkdtemp(join(tmpdir(), 'query-expansion-'));

const organs = {
  heart: 'cardiac',
  kidney: 'renal',
  liver: 'hepatic',
  lung: 'pulmonary',
  eye: 'ocular',
};
const troubles = {
  swelling: 'edema',
  bleeding: 'hemorrhage',
  lump: 'tumor',
  scar: 'fibrosis',
  clot: 'thrombosis',
};
const aspects = ['causes', 'signs', 'treatment'];

// One article, and one query for it, on each aspect of each trouble of each organ.
const articles = Object.entries(organs)
  .flatMap(([organ, adjective], i) =>
    Object.entries(troubles).flatMap(([trouble, noun], j) =>
      aspects.map((aspect) => ({
        text: `${aspect} of ${adjective} ${noun}`,
        topic: `${adjective} ${noun}`,
        prompt: `${aspect} of ${organ} ${trouble}`,
        // Training never puts this organ and this trouble together.
        isHeldOut: i === j,
      })),
    ),
  )
  .map((article, id) => ({ id, ...article }));
type Article = (typeof articles)[number];
const data = articles.filter(({ isHeldOut }) => !isHeldOut);
const evalData = articles.filter(({ isHeldOut }) => isHeldOut);

const index = new MiniSearch({ fields: ['text'], storeFields: ['topic'] });
index.addAll(articles);

/** NDCG@10 of a search. The wanted article has a relevance of 2, and the others on its topic of 1. */
function ndcg(wanted: Article, query: string) {
  const gain = (relevances: number[]) =>
    relevances.reduce((sum, relevance, rank) => sum + relevance / Math.log2(rank + 2), 0);
  const found = index.search(query).slice(0, 10);
  const relevances = found.map(
    ({ id, topic }) => Number(id === wanted.id) + Number(topic === wanted.topic),
  );
  return gain(relevances) / gain([2, 1, 1]);
}

function retrieval({ example, completion, truncated }: RewardInput) {
  const [wanted, isWellFormed] = [example as Article, completion !== '' && !truncated];
  return isWellFormed ? ndcg(wanted, `${wanted.prompt} ${completion}`) : 0;
}

// In place of pretraining, the model learns what topics look like, by seeing each after each query.
const vocabulary = [organs, troubles]
  .flatMap((words) => Object.entries(words).flat())
  .concat(aspects, 'of');
const untrained = createPolicy({
  vocabulary,
  unit: 'word',
  layers: 1,
  width: 32,
  heads: 4,
  maxLength: 7,
  seed,
});
await trainSft({
  policy: untrained,
  data: data.flatMap(({ prompt }) => articles.map(({ topic }) => ({ prompt, completion: topic }))),
  steps: 30,
  batchSize: 32,
  learningRate: 0.01,
  seed,
  out: join(runs, 'start'),
});

// Loading the result makes it the reference of the KL penalty.
const policy = await loadPolicy(join(runs, 'start'), { lora: false });
const summary = await train({
  policy,
  algorithm: pipe(ppo(), klReward({ coefficient: 0.03 })),
  data,
  evalData,
  rewards: retrieval,
  steps: 80,
  promptsPerStep: 12,
  groupSize: 6,
  maxNewTokens: 3,
  learningRate: 0.005,
  checkpointEvery: 100,
  seed,
  out: join(runs, 'ppo'),
});
await rm(runs, { recursive: true });

const alone = evalData.reduce((sum, each) => sum + ndcg(each, each.prompt), 0) / evalData.length;
console.log(`NDCG@10 on ${evalData.length} held-out queries`);
console.log(`The query alone: ${alone.toFixed(3)}`);
console.log(`Before: ${summary.eval.reward?.before?.toFixed(3) ?? ''}`);
console.log(`After: ${summary.eval.reward?.after?.toFixed(3) ?? ''}`);
for (const { prompt } of evalData.filter((_, i) => i % 4 === 0)) {
  const request = { prompt: policy.encode(prompt), seed };
  const [written] = await policy.sample([request], { maxNewTokens: 3, temperature: 0 });
  console.log(`  ${prompt} → ${policy.decode(written?.tokens ?? [])}`);
}
