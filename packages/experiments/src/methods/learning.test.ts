/** Each method learns under `train`. Where it can be, its own column is the only signal. */
import * as tf from '@tensorflow/tfjs';
import * as polopt from '@polopt/algorithms';
import { parseRecipe } from '@polopt/algorithms/internal';
import { type ColumnInput, type Environment, trainSft } from '@polopt/trainer';
import { expect, test } from 'vitest';

import { scratch, untimed } from '../../../trainer/testing/index.js';
import { chanceOf, run, tinyPolicy } from '../../testing/lab.js';

const { defineRecipe, defineStep, dpo, pipe } = polopt;
const base = polopt.grpo({ beta: 0 });
const startsWithA = ({ completion }) => completion.startsWith('a');
/** The first character is segment 0, and the rest segment 1. */
const firstAndRest = { bySegment: [{ start: 0, end: 1, value: 0 }], otherwise: 1 };

// An untrained model writes any one character about one time in seven.
test.each(['gpg+policyGradient', 'optimalTokenBaseline', 'dro'])('%s learns', async (name) => {
  const { chance } = await run({
    algorithm: parseRecipe(name),
    rewards: startsWithA,
    steps: 12,
    epochs: 2,
  });
  expect(await chance('1', 'a')).toBeGreaterThan(0.8);
});

test('PRPO shares a group among the views of a data row, and learns them all', async () => {
  const seen = new Set<string>();
  const spy = defineStep({
    name: 'spy',
    needs: ['viewIds', 'promptTokens'],
    refine: ({ viewIds, promptTokens }) => {
      viewIds
        .dataSync()
        .forEach((view, row) => seen.add(`${promptTokens.dataSync()[row]}:${view}`));
      return {};
    },
  });
  const { chance } = await run({
    algorithm: pipe(base, polopt.prpo(), spy),
    data: [
      { prompt: '1', views: ['2'], answer: 'a' },
      { prompt: '3', views: '["c"]', answer: 'b' },
    ],
    rewards: ({ completion, answer }) => completion[0] === answer,
    groupSize: 16,
    // At a higher rate it may settle on one answer before it reads the prompt.
    learningRate: 0.007,
    steps: 50,
  });
  expect(seen).toEqual(new Set(['0:0', '1:1', '2:0', '5:1']));
  for (const [prompt, answer] of ['1a', '2a', '3b', 'cb']) {
    expect(await chance(prompt!, answer!)).toBeGreaterThan(0.8);
  }
});

test('RTT credits the tokens that bear on a rubric, though all rewards tie', async () => {
  const columnsOf = ({ completion }: ColumnInput) => ({
    rubricVerdicts: [1],
    rubricRelevances: {
      bySegment: [...completion.matchAll(/b/g)].map(({ index }) => ({
        start: index,
        end: index + 1,
        value: [1],
      })),
      otherwise: [0],
    },
  });
  const { chance } = await run({
    algorithm: pipe(base, polopt.rtt()),
    rewards: { score: () => 0, provides: ['rubricVerdicts', 'rubricRelevances'], columnsOf },
  });
  expect(await chance('1', 'b')).toBeGreaterThan(0.8);
});

/** Two turns of one token. The state is the first. */
const twoTurns = (reward: (first: string) => boolean): Environment<string> => ({
  step: ({ response, turn, state }) =>
    turn === 1 ? { observation: '2', state: response } : { reward: reward(state) },
});

test('ITPO learns beside a second model, which a reward trains on the outcomes', async () => {
  const implicit = tinyPolicy();
  const predictOutcome = defineRecipe('implicit', [
    defineStep({
      name: 'implicit',
      needs: ['refLogProbs', 'rewards'],
      surrogate: (batch, { logProbs }) => ({
        loss: polopt.implicitRewardLoss({ ...batch, implicitLogProbs: logProbs }, { beta: 1 }),
      }),
    }),
  ]);
  const losses: number[] = [];
  async function columnsOfBatch(inputs: readonly ColumnInput[]) {
    const width = Math.max(...inputs.map(({ written }) => written.length));
    const table = (of: (input: ColumnInput) => readonly (number | boolean)[]) =>
      inputs.map((input) => Array.from({ length: width }, (_, i) => Number(of(input)[i] ?? 0)));
    const integers = (values) => tf.tensor(values, undefined, 'int32');
    const rows = {
      promptTokens: integers(inputs.map(({ promptTokens }) => promptTokens)),
      promptLengths: integers(inputs.map(({ promptTokens }) => promptTokens.length)),
      responseTokens: integers(table(({ responseTokens }) => responseTokens)),
      responseLengths: integers(inputs.map(({ written }) => written.length)),
      mask: tf.tensor(table(({ written }) => written)),
      rewards: tf.tensor(inputs.map(({ reward }) => reward!)),
    };
    const start = await implicit.score(rows, { temperature: 1, reference: true });
    const batch: any = {
      ...rows,
      refLogProbs: start.logProbs,
      oldLogProbs: start.logProbs,
      advantages: rows.mask,
    };
    losses.push((await implicit.accumulate(predictOutcome, [batch], { temperature: 1 })).loss!);
    await implicit.step({
      learningRate: 0.02,
      betas: [0.9, 0.99],
      epsilon: 1e-8,
      weightDecay: 0,
      maxGradNorm: 1,
    });
    const now = await implicit.score(rows, { temperature: 1 });
    const values = (await now.logProbs.array()) as number[][];
    tf.dispose([rows, start, now]);
    return inputs.map(({ written }, i) => ({
      implicitLogProbs: { byToken: values[i]!.filter((_, t) => written[t]) },
    }));
  }
  const { chance } = await run({
    algorithm: pipe(base, polopt.itpo()),
    environment: {
      ...twoTurns((first) => first === 'a'),
      provides: ['implicitLogProbs'],
      columnsOfBatch,
    },
    maxNewTokens: 1,
  });
  expect(await chance('1', 'a')).toBeGreaterThan(0.8);
  expect(losses[0]).toBeCloseTo(Math.LN2);
  expect(losses.at(-1)).toBeLessThan(Math.LN2 / 2);
});

test.each([
  { rewardsBefore: '0', share: 1 },
  { rewardsBefore: '2', share: 0 },
])(
  'LSE needs no groups, and repeats an edit only if it beats $rewardsBefore',
  async ({ rewardsBefore, share }) => {
    // Any other edit than "a" is unscored, so only the score before decides the sign.
    const { chance } = await run({
      algorithm: pipe(base, polopt.lse()),
      data: [{ prompt: '1', rewardsBefore }],
      rewards: (input) => startsWithA(input) || null,
      ...{ groupSize: 1, promptsPerStep: 16 },
    });
    expect(Math.abs((await chance('1', 'a')) - share)).toBeLessThan(0.05);
  },
);

test.each([
  ['clipCov', polopt.clipCov({ fraction: 1, covLow: 0, covHigh: 100 })],
  ['klCov', polopt.klCov({ fraction: 0.3, coefficient: 10 })],
])('%s keeps more entropy than GRPO', async (_, plugin) => {
  const entropies = [];
  for (const algorithm of [base, plugin(base)]) {
    const { change } = await run({
      algorithm,
      rewards: startsWithA,
      steps: 10,
      epochs: 4,
      maxNewTokens: 1,
      learningRate: 0.005,
    });
    entropies.push(change('entropy')[1]!);
  }
  expect(entropies[1]).toBeGreaterThan(1.2 * entropies[0]!);
});

test('ProMed learns the question that gains most, though no answer is ever right', async () => {
  const environment: Environment<string> = {
    ...twoTurns(() => false),
    provides: ['questionIds', 'questionGains', 'answerMask'],
    columnsOf: ({ state }) => ({
      questionIds: { byTurn: [0, -1] },
      questionGains: [state === 'c'],
      answerMask: { byTurn: [false, true] },
    }),
  };
  const { chance } = await run({
    algorithm: pipe(base, polopt.promed()),
    environment,
    maxNewTokens: 1,
  });
  expect(await chance('1', 'c')).toBeGreaterThan(0.8);
});

test('GenAC moves towards the segment after which its critic is hopeful, with no reward', async () => {
  const columnsOf = ({ completion }: ColumnInput) => ({
    segmentIds: firstAndRest,
    segmentScores: [5, completion.startsWith('b') ? 10 : null],
  });
  const { chance } = await run({
    algorithm: pipe(base, polopt.genac({ lambda: 0, level: 'segment' })),
    rewards: { score: () => 0, provides: ['segmentIds', 'segmentScores'], columnsOf },
  });
  expect(await chance('1', 'b')).toBeGreaterThan(0.8);
});

test('Think-Critique teaches the critique to call a wrong answer wrong', async () => {
  const columnsOf = ({ completion }: ColumnInput) => ({
    critiqueMask: firstAndRest,
    selfVerdicts: { b: 1, c: 0 }[completion[1]!] ?? null,
    formatRewards: 1,
  });
  const { chance } = await run({
    algorithm: pipe(base, polopt.thinkCritique()),
    rewards: {
      score: () => 0,
      provides: ['critiqueMask', 'selfVerdicts', 'formatRewards'],
      columnsOf,
    },
  });
  const judged = await Promise.all(Array.from('123abc', (answer) => chance('1', `${answer}c`)));
  const answered = await Promise.all(Array.from('123abc', (answer) => chance('1', answer)));
  expect(judged.reduce((a, b) => a + b) / answered.reduce((a, b) => a + b)).toBeGreaterThan(0.8);
});

test.each([
  { routes: [[0], [1]], learns: true },
  { routes: [[1], [0]], learns: false },
])('a reward teaches only the segment that it is routed to: %j', async ({ routes, learns }) => {
  const first = {
    score: startsWithA,
    provides: ['segmentIds'],
    columnsOf: () => ({ segmentIds: firstAndRest }),
  };
  const { chance } = await run({
    algorithm: pipe(base, polopt.segmentRouting({ routes })),
    rewards: [first, () => 0],
  });
  expect((await chance('1', 'a')) > 0.6).toBe(learns);
});

test('REAL finds the written score, and learns each label', async () => {
  const { chance, change } = await run({
    algorithm: defineRecipe('real', [
      polopt.real({ scores: [1, 2, 3], beta: 1 }),
      polopt.policyGradient(),
    ]),
    data: [
      { prompt: 'a', answer: '1' },
      { prompt: 'b', scoreLabels: 3 },
    ],
    stop: ['1', '2', '3'],
    maxNewTokens: 1,
  });
  expect(Math.min(await chance('a', '1'), await chance('b', '3'))).toBeGreaterThan(0.8);
  // With even chances over 7 tokens, the mean of (6/7 − y)² + ln 7 over the two labels is 4.25.
  expect(change('real/loss')[0]).toBeGreaterThan(2);
  expect(change('real/loss')[1]).toBeLessThan(0.5);
});

test.each([
  { data: [{ prompt: '1', target: 'cab' }, { prompt: '2' }] },
  {
    rewards: {
      score: () => 0,
      provides: ['target'],
      columnsOf: ({ tokens }) => ({ target: tokens[0] % 2 ? 'cab' : null }),
    },
  },
])('supervisedTerm learns a target that is longer than any response: %#', async (options) => {
  const { chance, warnings } = await run({
    algorithm: pipe(base, polopt.supervisedTerm()),
    ...options,
  });
  expect(warnings).toEqual([]);
  expect(await chance('1', 'cab')).toBeGreaterThan(0.8);
});

test('self-certainty makes the model surer of itself, with no reward', async () => {
  const algorithm = pipe(base, polopt.intrinsicReward({ kind: 'selfCertainty' }));
  const [before, after] = (await run({ algorithm, steps: 60 })).change('entropy');
  expect(after).toBeLessThan(before! / 2);
});

test('confidenceRanking comes to prefer the response that the model is sure of, with no reward', async () => {
  // After "a" there is one way to go on, and after "b" there are three.
  const data = ['aa', 'aa', 'aa', 'b1', 'b2', 'b3'].map((completion) => ({
    prompt: '1',
    completion,
  }));
  const [taught, policy, start] = [tinyPolicy(), tinyPolicy(), scratch()];
  await trainSft({ policy: taught, data, out: scratch(), steps: 60, learningRate: 0.02 });
  await taught.save(start);
  expect(await chanceOf(taught, '1', 'a')).toBeCloseTo(0.5, 1);
  const { chance } = await run({
    algorithm: pipe(dpo(), polopt.confidenceRanking()),
    policy,
    initialize: () => policy.load(start),
    learningRate: 0.005,
  });
  expect(await chance('1', 'a')).toBeGreaterThan(0.9);
});

test('guided replay teaches what the model finds only with a hint, and resumes exactly', async () => {
  const start = scratch();
  const taught = tinyPolicy();
  const lessons = [
    ['1', 'bb'],
    ['1', 'bb'],
    ['31', 'ca'],
    ['31', 'bb'],
  ].map(([prompt, completion]) => ({ prompt, completion }));
  await trainSft({
    policy: taught,
    data: lessons as any,
    out: scratch(),
    steps: 80,
    learningRate: 0.02,
  });
  await taught.save(start);
  const attempt = async (options) => {
    const policy = tinyPolicy();
    return run({
      ...{
        policy,
        algorithm: base,
        decay: 'none',
        learningRate: 0.01,
        initialize: () => policy.load(start),
      },
      data: [{ prompt: '1', hints: [null, '3'] }],
      rewards: [() => 0, ({ completion }) => completion === 'ca'],
      ...options,
    });
  };
  expect(await (await attempt({})).chance('1', 'ca')).toBeLessThan(0.01);

  const [curriculum, whole, halves] = [polopt.guidedCurriculum(), scratch(), scratch()];
  const { chance, lines } = await attempt({ curriculum, out: whole });
  expect(await chance('1', 'ca')).toBeGreaterThan(0.8);
  expect(lines[0]).toMatchObject({ second_tries: 1, sampled_tokens: 64 });
  expect(lines.at(-1).second_tries).toBe(0);

  await attempt({ curriculum, out: halves, steps: 2 });
  await attempt({ curriculum, out: halves, resume: true });
  expect(untimed(halves)).toEqual(untimed(whole));
});
