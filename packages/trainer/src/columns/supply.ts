/** Gets the columns of some responses from the rewards, the environment and the data. */
import type * as tf from '@tensorflow/tfjs';
import { type EncodedReply, type Policy, PoloptError } from '@polopt/core';
import { parse, show } from '@polopt/core/internal';
import { z } from 'zod';

import type { Job } from '../job.js';
import { placeInData } from '../prompts/example.js';
import { Calls } from '../rewards/calls.js';
import { type ColumnInput, quote } from '../rewards/rewards.js';
import { askAll, type Duty, singly } from '../rewards/verdicts.js';
import { inPlace, type Problem } from '../sampling/problems.js';
import { rewardInput, type Sample } from '../sampling/samples.js';
import { type Supply, valueIn } from './plan.js';
import { type Cell, readValue, toCell, toColumn, type Value } from './values.js';

const supplying: Duty<Record<string, unknown>> = {
  title: 'columnsOf of',
  rule: 'an object with a value for each name in "provides"',
  result: z.record(z.string(), z.unknown()),
};

const targetSchema = z
  .union([z.string(), z.number().transform(String)], 'Expected text, or null for none')
  .nullish();

/** A target as a reply to a problem's prompt. Blank text is none. */
function encodeTarget(
  owner: string,
  given: unknown,
  { example, templateOptions, promptTokens }: Problem,
  policy: Policy,
): EncodedReply | undefined {
  const text = parse(owner, targetSchema, given, 'INVALID_VALUE');
  if (!text?.trim()) return undefined;
  const reply = inPlace(owner, () => policy.encodeReply?.(example.prompt, text, templateOptions));
  if (reply && promptTokens.length + reply.tokens.length <= policy.maxLength) return reply;
  throw new PoloptError(
    'INVALID_VALUE',
    reply
      ? `${owner} has ${reply.tokens.length} tokens, and with its prompt passes the model's limit of ${policy.maxLength}. Shorten it.`
      : `${owner} cannot be encoded. Give the policy an encodeReply method.`,
  );
}

/** Refuses, before any work, an example whose own columns could not be used. */
export function checkDataColumns(
  { byData }: Supply,
  problems: readonly Problem[],
  policy: Policy,
  scores?: readonly number[],
): void {
  const checkLabel = (name: string, value: Value, place: string): void => {
    if (name !== 'scoreLabels' || !scores || scores.includes(value as number)) return;
    throw new PoloptError(
      'INVALID_DATA',
      `${place} has the label ${show(value)}, which is not among the scores ${scores.join(', ')}. Mend it, or change "scores".`,
    );
  };
  problems.forEach((problem, index) => {
    const { example } = problem;
    const place = placeInData(example, index);
    for (const name of byData) {
      if (name === 'target') encodeTarget(`${place}: "target"`, example.target, problem, policy);
      else checkLabel(name, valueIn(example, name, place), place);
    }
  });
}

const inputOf = (sample: Sample, policy: Policy): ColumnInput => ({
  ...rewardInput(policy, sample),
  reward: sample.reward,
  state: sample.state,
  promptTokens: sample.promptTokens,
  responseTokens: sample.tokens,
  written: sample.written ?? sample.tokens.map(() => true),
});

/** The samples with their `cells` and any `target`. An episode that failed gets none. */
export async function withColumns(
  job: Job,
  samples: readonly Sample[],
): Promise<readonly Sample[]> {
  const { supply, policy, settings } = job;
  if (!supply || supply.byData.length + supply.byRewards.length === 0) return samples;
  const played = samples.filter(({ failure }) => failure === undefined);
  const inputs = new Map(played.map((sample) => [sample, inputOf(sample, policy)]));
  const calls = new Calls(settings.rewardTimeout);
  const answers = await Promise.all(
    supply.byRewards.map(({ reward }) =>
      reward.columnsOfBatch
        ? askAll(
            calls,
            supplying,
            reward,
            reward.columnsOfBatch.bind(reward),
            [...inputs.values()],
            reward.batchSize ?? Infinity,
          )
        : askAll(
            calls,
            supplying,
            reward,
            singly((input: ColumnInput) => reward.columnsOf?.(input)),
            [...inputs.values()],
          ),
    ),
  );

  return samples.map((sample) => {
    const input = inputs.get(sample);
    if (!input) return sample;
    const { example } = sample;
    const cells: Record<string, Cell> = {};
    let target: EncodedReply | undefined;
    const add = (name: string, source: string, given: unknown): void => {
      const owner = `The column "${name}" of ${source}, for the prompt ${quote(example)}`;
      if (name === 'target') target = encodeTarget(owner, given, sample, policy);
      else cells[name] = toCell(owner, readValue(owner, given, 'REWARD_FAILED'), sample, policy);
    };
    for (const name of supply.byData) {
      add(
        name,
        'the data',
        name === 'target' ? example.target : valueIn(example, name, 'An example'),
      );
    }
    supply.byRewards.forEach(({ reward, names }, i) => {
      for (const name of names) add(name, `"${reward.name}"`, answers[i]?.get(input)?.[name]);
    });
    return { ...sample, cells, target };
  });
}

/** The supplied columns of a step's responses. They are made from all at once, so that their shapes agree. */
export function suppliedColumns(samples: readonly Sample[], width: number): tf.NamedTensorMap {
  const names = new Set(samples.flatMap(({ cells = {} }) => Object.keys(cells)));
  return Object.fromEntries(
    [...names].map((name) => [
      name,
      toColumn(
        name,
        samples.map(({ cells }) => cells?.[name]),
        width,
      ),
    ]),
  );
}
