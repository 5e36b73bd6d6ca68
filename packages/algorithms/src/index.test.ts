import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

import { compose, trials } from '../testing/compositions.js';
import { makers } from '../testing/makers.js';
import * as polopt from './index.js';

const { advise, dapo, fipo, grpo, pipe, pipo } = polopt;

test('the laws cover every plug-in, and each bears the name that it is exported under', () => {
  const covered = new Set(trials.map(({ plugin }) => plugin.step.name));
  const withRequiredOption = ['entropyWeighting'];
  expect([...covered].sort()).toEqual(
    [...makers.map(([name]) => name), ...withRequiredOption].sort(),
  );
  expect(makers.map(([, make]) => make().step.name)).toEqual(makers.map(([name]) => name));
});

// A run resumes only under the options that it stored, so a release must not change or add to these.
test('the default options are those that stored runs hold', async () => {
  const { ppo, drGrpo, trm, dpo, powerFlow, hive, heapa, gaussianCurriculum } = polopt;
  const recipes = [ppo(), grpo(), drGrpo(), dapo(), trm(), dpo(), powerFlow()];
  const curricula = [hive(), heapa(), gaussianCurriculum(), polopt.guidedCurriculum()];
  const options = [
    ...recipes.flatMap(({ name, steps }) =>
      steps.map((step) => [`${name}: ${step.name}`, step.options]),
    ),
    ...makers.map(([name, make]) => [name, make().step.options]),
    ...curricula.map((curriculum) => [curriculum.name, curriculum.options]),
  ];
  const lines = options.map(([name, values = {}]) => `${name} ${JSON.stringify(values)}\n`);
  await expect(lines.join('')).toMatchFileSnapshot('../fixtures/default-options-v1.txt');
});

// PIPO's holds tensors, and has a fixture of its own.
test('the state that version 1 stored of each step opens whole', () => {
  const file = new URL('../fixtures/step-states-v1.json', import.meta.url);
  const stored = JSON.parse(readFileSync(file, 'utf8'));
  const adaptive = polopt.klPenalty({ adaptive: { target: 0.01, horizon: 100 } }).step;
  const opened = [...makers.map(([, make]) => make().step), adaptive, ...polopt.powerFlow().steps]
    .filter(({ name, state }) => state && name !== 'pipo')
    .map(({ name, state }) => [name, state.schema.parse(stored[name])]);
  expect(Object.fromEntries(opened)).toEqual(stored);
});

test.each(makers)('%s names itself when it refuses an option', (name, make) => {
  expect(() => make({ nonsense: 1 })).toThrow(`${name}: unknown option "nonsense"`);
});

test('FIPO with one update per batch warns that it is plain DAPO, unless a replay comes first', () => {
  const algorithm = pipe(dapo(), fipo());
  expect(advise(algorithm, { updatesPerBatch: 1 })).toEqual([
    expect.stringMatching(/plain DAPO.*`epochs: 2`/),
  ]);
  expect(advise(algorithm, { updatesPerBatch: 2 })).toEqual([]);
  expect(advise(pipe(algorithm, pipo()), { updatesPerBatch: 1 })).toEqual([]);
});

test.each([
  'gspo',
  'cispo',
  'sapo',
  'gmpo',
  'vespo',
  'dppo',
  'offPolicyMask',
  'dro',
  'klCov',
] as const)('%s warns with one update per batch', (name) => {
  const algorithm = compose(grpo(), [polopt[name]()]);
  expect(advise(algorithm, { updatesPerBatch: 1, sameEngine: true })).toEqual([
    expect.stringContaining(`so ${name} `),
  ]);
  expect(advise(algorithm, { updatesPerBatch: 2, sameEngine: true })).toEqual([]);
});

test.each([
  [pipe(grpo(), polopt.remax(), polopt.gr3()), 'biases remax'],
  [pipe(dapo(), polopt.remax()), 'Remove overlongShaping'],
  [pipe(polopt.trm(), polopt.importanceCorrection()), 'twice'],
  [pipe(grpo(), polopt.generalizedAdvantage()), 'Add valueLoss'],
  [pipe(dapo(), fipo(), pipo({ surrogate: 'ratioMin' })), 'fipo has no effect'],
])('steps that work against each other are warned of: %#', (algorithm, advice) => {
  expect(advise(algorithm, {})).toEqual([expect.stringContaining(advice)]);
});

test.each([
  polopt.ppo(),
  pipe(grpo(), polopt.remax(), polopt.klReward()),
  pipe(grpo(), polopt.importanceCorrection(), pipo()),
  pipe(grpo(), pipo({ surrogate: 'ratioMin' })),
])('$name gets no warning', (algorithm) => {
  expect(advise(algorithm, {})).toEqual([]);
});

test('PIPO keeps advantages that are not centred within groups as they are', () => {
  const uncentered = [
    polopt.whitenAdvantages,
    polopt.gdpo,
    polopt.reinforcePlusPlus,
    polopt.reinforcePlusPlusBaseline,
    polopt.remax,
  ];
  const attributions = [...uncentered, polopt.rloo].map(
    (make) =>
      compose(grpo(), [pipo(), make()]).steps.find(({ name }) => name === 'pipo')!.options!
        .attribution,
  );
  expect(attributions).toEqual([...uncentered.map(() => 'advantages'), 'group']);
});

test.each([
  [true, 'advantages'],
  [undefined, 'group'],
])("a user's step with uncentered: %s gives PIPO the attribution %s", (uncentered, attribution) => {
  const own = polopt.defineStep({ name: 'own', uncentered, refine: () => ({}) });
  const { steps } = pipe(grpo(), pipo(), own);
  expect(steps.find(({ name }) => name === 'pipo')!.options).toMatchObject({ attribution });
});

test('six estimators need no groups', () => {
  expect(
    makers
      .filter(([, make]) => make().step.needsNoGroups)
      .map(([name]) => name)
      .sort(),
  ).toEqual(['distillation', 'genac', 'generalizedAdvantage', 'lse', 'reinforcePlusPlus', 'remax']);
});

test('a plug-in that was not called is told so', () => {
  expect(() => pipe(dapo(), fipo as any)).toThrow('Call it first: fipo()');
});
