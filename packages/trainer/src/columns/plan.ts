/** Settles, before any work, where each column that the algorithm reads will come from. */
import { type Algorithm, type Policy, PoloptError } from '@polopt/core';
import { noisyOutput, show } from '@polopt/core/internal';

import { structureIn } from '../prompts/columns.js';
import type { Example } from '../prompts/example.js';
import type { NamedReward } from '../rewards/rewards.js';
import { readValue, type Value } from './values.js';

/** Who supplies the columns that neither the trainer nor the policy makes. */
export type Supply = {
  /** Each reward that is asked, and for which. An environment is among the rewards. */
  readonly byRewards: readonly {
    readonly reward: NamedReward;
    readonly names: readonly string[];
  }[];
  /** Those that the examples hold. */
  readonly byData: readonly string[];
};

/** The columns that the trainer alone may make. */
const fixed = [
  ...['rewards', 'groupIds', 'mask', 'advantages', 'truncated'],
  ...['oldLogProbs', 'samplerLogProbs', 'refLogProbs', 'teacherLogProbs'],
  ...['promptTokens', 'promptLengths', 'responseTokens', 'responseLengths'],
];

/** What only a model in this process gives. */
const localOutputs = [
  ...['entropies', 'values', 'refKl', 'oldKl', noisyOutput, 'targetLogProbs', 'scoreLogProbs'],
  ...['topProbs', 'runnerUpProbs', 'sumProbSquared', 'selfCertainties'],
];

/** Whether some step reads a column that no step provides. */
export const reads = (algorithm: Algorithm<string, string>, field: string): boolean =>
  algorithm.needs.includes(field) || algorithm.steps.some((step) => step.optional?.includes(field));

/** A user gives a target as text, and the trainer makes its mask. */
const asGiven = (field: string): string => (field === 'targetMask' ? 'target' : field);

const isBlank = (cell: unknown): boolean => (cell ?? '') === '';

/** An example's cell for a column. A judge's label is usually its answer. */
export const cellIn = (example: Example, name: string): unknown =>
  name === 'scoreLabels' && isBlank(example[name]) ? example.answer : example[name];

/** An example's value for a column. A table's cells are text. */
export function valueIn(example: Example, name: string, place: string): Value {
  const cell = cellIn(example, name);
  const text = typeof cell === 'string' ? cell.trim().toLowerCase() : undefined;
  if (isBlank(text ?? cell)) {
    throw new PoloptError(
      'INVALID_DATA',
      `${place} has no "${name}". Give it one, as the other examples have.`,
    );
  }
  const number = text === 'true' || text === 'false' ? text === 'true' : Number(text);
  const given = structureIn(cell) ?? (Number.isNaN(number) ? cell : number);
  return readValue(`${place}: "${name}"`, given, 'INVALID_DATA');
}

function checkProviders(rewards: readonly NamedReward[]): void {
  const providers = new Map(fixed.map((name) => [name, 'the trainer']));
  for (const { name, provides = [] } of rewards) {
    for (const column of new Set(provides)) {
      const other = providers.get(column);
      if (other) {
        throw new PoloptError(
          'INVALID_OPTION',
          `"${name}" provides the column ${show(column)}, and so does ${other}. Take it out of "provides".`,
        );
      }
      providers.set(column, `"${name}"`);
    }
  }
}

/** Refuses an algorithm with a step that needs something that is not `available`. */
function checkNeeds(
  algorithm: Algorithm<string, string>,
  policy: Policy,
  available: readonly string[],
): void {
  for (const { name, needs = [], outputs = [] } of algorithm.steps) {
    const field = needs
      .map(asGiven)
      .find((x, i) => algorithm.needs.includes(needs[i] ?? '') && !available.includes(x));
    const output =
      outputs.find((x) => !policy.outputs.includes(x)) ?? localOutputs.find((x) => x === field);
    const fromData =
      field === 'viewIds' ? 'Give the data a column "views"' : 'Give the data that column';
    const lack = output
      ? `"${output}" from the model, and this policy gives only ${['log-probs', ...policy.outputs].join(', ')}. Choose a recipe without that step, or ${policy.outputs.length === 0 && localOutputs.includes(output) ? 'a model in this process rather than on a server' : 'write a loop of your own, whose model gives it'}`
      : field &&
        `"${field}", which nothing supplies. ${fromData}, or give a reward or the environment "provides" and "columnsOf", or add a step before it that provides "${field}"`;
    if (lack) throw new PoloptError('MISSING_FIELD', `The step "${name}" needs ${lack}.`);
  }
}

/**
 * A reward's column comes first, then one that the policy gives or that the trainer has `made`, and then
 * the data's. It throws if a step would lack one.
 */
export function planSupply(
  {
    algorithm,
    policy,
    rewards,
  }: { algorithm: Algorithm<string, string>; policy: Policy; rewards: readonly NamedReward[] },
  examples: readonly Example[],
  made: readonly string[],
): Supply {
  checkProviders(rewards);
  const read = [...algorithm.needs, ...algorithm.steps.flatMap(({ optional = [] }) => optional)];
  const wanted = [...new Set(read.map(asGiven))];
  const byRewards = rewards
    .map((reward) => ({ reward, names: wanted.filter((name) => reward.provides?.includes(name)) }))
    .filter(({ names }) => names.length > 0);
  const others = [...fixed, ...made, ...policy.outputs, ...byRewards.flatMap(({ names }) => names)];
  const byData = wanted.filter(
    (name) =>
      ![...others, ...localOutputs].includes(name) &&
      examples.some((example) => !isBlank(cellIn(example, name))),
  );
  checkNeeds(algorithm, policy, [...others, ...byData]);
  return { byRewards, byData };
}

/** The warning for each reward whose columns no step reads. */
export const adviseOnColumns = (rewards: readonly NamedReward[], { byRewards }: Supply): string[] =>
  rewards
    .filter((reward) => reward.provides && !byRewards.some((asked) => asked.reward === reward))
    .map(
      ({ name, provides = [] }) =>
        `The columns of "${name}" (${provides.join(', ')}) have no effect: no step reads them.`,
    );
