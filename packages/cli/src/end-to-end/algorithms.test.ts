import { plugins, recipes } from '@polopt/algorithms/internal';
import { distinctExercises, embeddedWorkload, sorting } from '@polopt/experiments/internal';
import type { RewardFunction, TrainOptions } from '@polopt/trainer';
import { scratch } from '@polopt/trainer/testing';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

import { brief, shareWarmUp } from '../../testing/embedded.js';

const run = shareWarmUp();

/** Plug-ins that read a column which this task lacks, each with the first such column. */
const lacking = {
  genac: 'segmentScores',
  itpo: 'implicitLogProbs',
  lse: 'rewardsBefore',
  promed: 'questionGains',
  prpo: 'viewIds',
  rtt: 'rubricVerdicts',
  segmentRouting: 'segmentIds',
  supervisedTerm: 'target',
  thinkCritique: 'selfVerdicts',
};
const taught = ['distillation', 'distillationBonus', 'tamtrl'];
const plain = [...plugins.keys()].filter(
  (name) => ![...Object.keys(lacking), ...taught, 'hipo', 'real', 'valueLoss'].includes(name),
);

// The trainer checks every answer first, and for all 6,000 that takes longer than two steps.
const fewProblems = distinctExercises(sorting, 64);

async function expectUpdates(recipe: string, changes: Partial<TrainOptions> = {}) {
  const { log } = await run(recipe, { ...brief, data: fewProblems, ...changes });
  expect(log.map((line) => line.grad_norm > 0)).toEqual([true, true]);
}

test.each([...recipes.keys(), 'ppo+valueLoss', ...plain])('%s trains', (recipe) =>
  expectUpdates(recipe),
);

test.each(taught)('%s trains with a teacher, and asks for one', async (name) => {
  await expect(run(name, brief)).rejects.toThrow('Give `teachers`');
  const teacher = embeddedWorkload(1, () => undefined).policy;
  onTestFinished(() => teacher.dispose());
  await expectUpdates(name, { teachers: teacher });
});

test('hipo asks for a second reward, and raises it to its threshold', async () => {
  await expect(run('hipo', brief)).rejects.toThrow('hipo needs two rewards');
  // Many right answers are longer, so the constraint works against the first reward.
  const isShort: RewardFunction = ({ completion }) => completion.length <= 4;
  const { log } = await run('hipo', { ...brief, steps: 20, rewards: [sorting.reward, isShort] });
  expect(log[0]['hipo/constraint']).toBeLessThan(0.7);
  expect(log[1]['hipo/multiplier']).toBeGreaterThan(log[0]['hipo/multiplier']);
  expect(log.at(-1)['hipo/constraint']).toBeGreaterThan(0.7);
});

test.each(Object.entries(lacking))('%s is refused for want of %s', async (name, field) => {
  const out = scratch();
  await expect(run(name, { ...brief, out })).rejects.toMatchObject({
    code: 'MISSING_FIELD',
    message: expect.stringContaining(`The step "${name}" needs "${field}"`),
  });
  expect(existsSync(join(out, 'run.json'))).toBe(false);
});

test('real refuses answers that are no scores', async () => {
  await expect(run('real', brief)).rejects.toMatchObject({
    code: 'INVALID_DATA',
    message: expect.stringContaining('example 1 has the label'),
  });
});

test('a run with a critic, exact KL, a controller, refills and replays resumes as if unbroken', async () => {
  const recipe = [
    'ppo',
    'dynamicSampling',
    { klReward: { estimator: 'exact', adaptive: { target: 0.01, horizon: 100 } } },
    { trustRegionMask: { kl: 'exact', delta: 0.02 } },
    { pipo: { window: 2 } },
  ];
  const settings = { ...brief, steps: 6, out: scratch() };
  const { log } = await run(recipe, { ...settings, out: scratch() });
  expect(log[4]).toMatchObject({
    'pipo/replays': 1,
    'trust_region/rejected': expect.toSatisfy((x: number) => x > 0 && x < 1),
  });

  const controller = new AbortController();
  const onEvent: TrainOptions['onEvent'] = (event) =>
    event.type === 'step' && event.metrics.step === 4 && controller.abort();
  expect((await run(recipe, { ...settings, onEvent, signal: controller.signal })).steps).toBe(4);
  expect((await run(recipe, { ...settings, resume: true })).log).toEqual(log);
});
