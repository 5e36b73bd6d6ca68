import {
  dapo,
  defineStep,
  grpo,
  guidedCurriculum,
  lse,
  pipe,
  prpo,
  real,
  supervisedTerm,
} from '@polopt/algorithms';
import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';

import { scratch } from '../../../trainer/testing/index.js';
import { run, tinyPolicy } from '../../testing/lab.js';

const base = grpo({ beta: 0 });
const giving = (values, provides = Object.keys(values)) => ({
  name: 'mine',
  score: () => 0,
  provides,
  columnsOf: () => values,
});
const withLse = pipe(base, lse());

test.each([
  [{ algorithm: withLse }, 'needs "rewardsBefore", which nothing supplies'],
  [{ algorithm: pipe(base, prpo()) }, 'Give the data a column "views"'],
  [{ algorithm: pipe(base, supervisedTerm()) }, 'needs "target"'],
  [
    { algorithm: withLse, data: [{ prompt: '1', rewardsBefore: 1 }, { prompt: '2' }] },
    'example 2 has no "rewardsBefore"',
  ],
  [
    { algorithm: withLse, data: [{ prompt: '1', rewardsBefore: 'high' }] },
    'example 1: "rewardsBefore"',
  ],
  [
    { algorithm: pipe(base, prpo()), data: [{ prompt: '1', views: ['2', '1'.repeat(20)] }] },
    'example 1, view 2',
  ],
  [
    { algorithm: pipe(base, supervisedTerm()), data: [{ prompt: '1', target: 'a'.repeat(20) }] },
    "passes the model's limit",
  ],
  [
    { algorithm: pipe(base, real({ scores: [1, 12] })), data: [{ prompt: 'a', answer: 1 }] },
    'not one token each',
  ],
  [
    { algorithm: pipe(base, real({ scores: [1, 2] })), data: [{ prompt: 'a', answer: 2.5 }] },
    'example 1 has the label 2.5',
  ],
  [
    { algorithm: pipe(base, prpo()), data: [{ prompt: '1', views: ['2', '3'] }], groupSize: 2 },
    'Raise `groupSize`',
  ],
  [
    { algorithm: base, curriculum: guidedCurriculum(), data: [{ prompt: '1', hints: ['2', '3'] }] },
    'one for each reward',
  ],
  [
    {
      algorithm: base,
      curriculum: guidedCurriculum(),
      data: [{ prompt: '1', hints: '2'.repeat(14) }],
    },
    'Shorten its hints',
  ],
  [{ algorithm: base, rewards: giving({ mask: 1 }) }, 'and so does the trainer'],
  [{ algorithm: base, rewards: [giving({ x: 1 }), giving({ x: 1 })] }, 'and so does "mine"'],
  [{ algorithm: base, rewards: { score: () => 0, columnsOf: () => ({}) } }, 'give both "provides"'],
  [{ algorithm: base, curriculum: guidedCurriculum() }, 'Give the data a column "hints"'],
  [
    {
      algorithm: base,
      curriculum: guidedCurriculum(),
      data: [{ prompt: '1', hints: '2' }],
      environment: { step: () => ({}) },
    },
    'Leave out `environment`',
  ],
])('refused before any work: %#', async (options, message) => {
  const out = scratch();
  await expect(run({ ...options, out })).rejects.toThrow(message);
  expect(readdirSync(out)).toEqual([]);
});

test.each([
  [giving({}, ['rewardsBefore']), 'The column "rewardsBefore" of "mine", for the prompt "1"'],
  [giving(3, ['rewardsBefore']), 'columnsOf of "mine" returned 3'],
  [
    { ...giving({ rewardsBefore: 0 }), columnsOf: () => Promise.reject(new Error('down')) },
    '"mine" threw "down"',
  ],
  [{ ...giving({ rewardsBefore: 0 }), columnsOfBatch: () => [] }, 'a list of 16'],
])('a faulty source is named: %#', async (rewards, message) => {
  await expect(run({ algorithm: withLse, rewards })).rejects.toThrow(message);
});

test('columns are asked for only in training, and only if a step reads them', async () => {
  const rewards = {
    ...giving({ rewardsBefore: 0 }),
    columnsOf: vi.fn(() => ({ rewardsBefore: 0 })),
  };
  const { warnings } = await run({ algorithm: base, rewards, steps: 1 });
  expect(warnings).toContainEqual(expect.stringContaining('"mine" (rewardsBefore) have no effect'));
  await run({ algorithm: withLse, rewards, steps: 1, evalData: [{ prompt: '2' }] });
  expect(rewards.columnsOf).toHaveBeenCalledTimes(16);
});

test('columns stay with their rows through refills and failed episodes, whatever their widths', async () => {
  const pairs: number[][] = [];
  const spy = defineStep({
    name: 'spy',
    needs: ['marks', 'responseTokens'],
    refine: ({ marks, responseTokens }) => {
      const ids = responseTokens.arraySync() as number[][];
      (marks.arraySync() as number[][][]).forEach((row, i) =>
        pairs.push([row[0]![0]!, ids[i]![0]!]),
      );
      return {};
    },
  });
  let calls = 0;
  const { lines } = await run({
    algorithm: pipe(dapo(), spy),
    environment: {
      step: ({ response }) =>
        response.startsWith('b')
          ? Promise.reject(new Error('down'))
          : { reward: response.startsWith('a') },
      provides: ['marks'],
      columnsOf: ({ tokens }) => ({
        marks: { byToken: tokens.map((id) => Array(1 + (++calls >> 3)).fill(id)) },
      }),
    },
    ...{ steps: 3, groupSize: 3, promptsPerStep: 4 },
  });
  expect(lines.some((line) => line.refills > 0 && line['episodes/failed'] > 0)).toBe(true);
  expect(new Set(pairs.flat()).size).toBeGreaterThan(2);
  expect(pairs.map(([mark]) => mark)).toEqual(pairs.map(([, id]) => id));
});

test('a view gets the system message of its example', async () => {
  const system = { role: 'system', content: 'c' };
  const prompts = new Set<string>();
  await run({
    policy: Object.assign(tinyPolicy(), { encode: () => [0] }),
    algorithm: pipe(base, prpo()),
    data: [{ prompt: [system, { role: 'user', content: '1' }], views: ['2'] }],
    rewards: ({ prompt }) => (prompts.add(JSON.stringify(prompt)), 0),
    steps: 1,
  });
  expect([...prompts].map((each) => JSON.parse(each))).toEqual(
    ['1', '2'].map((content) => [system, { role: 'user', content }]),
  );
});

test('under REAL, an episode that fails ends only itself', async () => {
  const { lines } = await run({
    algorithm: pipe(base, real({ scores: [1, 2, 3] })),
    data: [{ prompt: 'a', answer: 2 }],
    environment: {
      step: ({ response }) => (response.startsWith('b') ? Promise.reject(new Error('down')) : {}),
    },
    ...{ steps: 1, groupSize: 32, stop: ['1', '2', '3'] },
  });
  expect(lines[0]['episodes/failed']).toBeGreaterThan(0);
  expect(lines[0]['real/loss']).toBeGreaterThan(0);
});

test('a hint goes before the user’s last message, and not into a reply that is begun', () => {
  const [asked, begun] = [
    { role: 'user', content: 'Why?' },
    { role: 'assistant', content: 'As' },
  ];
  const failed = [{ reward: 0, scores: [0, 0] }];
  expect(guidedCurriculum().secondTry!({ prompt: [asked, begun], hints: 'Look.' }, failed)).toEqual(
    [{ ...asked, content: 'Look.\nWhy?' }, begun],
  );
});
