import * as tf from '@tensorflow/tfjs';
import {
  type Batch,
  defineStep,
  type LossHooks,
  meanOver,
  type Plugin,
  type Step,
} from '@polopt/core';
import { isScored, parse } from '@polopt/core/internal';
import { clipOption } from '@polopt/ppo/internal';
import { z } from 'zod';

import { pipoAttribution } from './attribution.js';
import { improvementScore, scoreSchema } from './score.js';

const schema = scoreSchema.extend({
  /** K, how many earlier mean rewards the score compares with. Replays start after K batches. Default 8. */
  window: z.int().positive().default(8),
  /**
   * What the replay trains on: {@link pipoAttribution} (`group`), or the `advantages` as they are. By
   * default the former, unless advantages are not centred within groups, as with a critic or whitening.
   */
  attribution: z.enum(['group', 'advantages']).optional(),
  /**
   * The replay's policy term: the `recipe`'s own (the default, as in the paper), or `ratioMin`, the
   * authors' code for GRPO: `−min(r, 1 + clipHigh)·A`, on which weights and gates have no effect.
   */
  surrogate: z.enum(['recipe', 'ratioMin']).default('recipe'),
});

/** Options of {@link pipo}. */
export type PipoOptions = z.input<typeof schema>;

const tensor = z.custom<tf.Tensor>((value) => value instanceof tf.Tensor, 'Expected a tensor');
const storedBatch = z.looseObject({
  rewards: tensor,
  groupIds: tensor,
  mask: tensor,
  oldLogProbs: tensor,
  advantages: tensor,
  kind: z.literal('replay'),
  layout: z.object({
    groupIds: z.array(z.int()),
    lengths: z.array(z.int()),
    wholeGroups: z.boolean(),
    wholeBatches: z.literal(true).optional(),
  }),
});
const stateSchema = z.strictObject({
  /** The newest mean rewards, oldest first. */
  history: z.array(z.number()),
  /** The last call's fresh batches, with their attribution as `advantages`. */
  previous: z.array(storedBatch),
});

/** On a replay, takes every token out of the recipe's policy term and puts the authors' in its place. */
const ratioMinHooks = (clipHigh: number): Pick<LossHooks, 'gate' | 'term'> => ({
  gate: ({ mask, kind }) => ({ keep: tf.fill(mask.shape, kind === 'replay' ? 0 : 1) }),
  term: ({ advantages, kind }, { ratio }) =>
    kind === 'replay' ? { loss: tf.neg(tf.mul(tf.minimum(ratio, 1 + clipHigh), advantages)) } : {},
});

function build(settings: z.output<typeof schema>, steps: readonly Step[]): Plugin {
  // The group attribution would blow a tied group's advantages up to ±1.
  const isCentered = !steps.some((step) => step.uncentered);
  const {
    window,
    surrogate,
    attribution = isCentered ? 'group' : 'advantages',
    ...scoring
  } = settings;
  const toStored = (batch: Batch): z.output<typeof storedBatch> => ({
    ...batch,
    kind: 'replay',
    advantages: attribution === 'group' ? pipoAttribution(batch) : batch.advantages,
  });
  return defineStep({
    name: 'pipo',
    options: { ...settings, attribution },
    state: { schema: stateSchema, initial: { history: [], previous: [] } },
    adapt: (all) => build(settings, all),
    measure: ({ rewards }, { previous }) => {
      const { sum, count = sum } = meanOver(rewards, isScored(rewards));
      const sizes = previous.map(({ advantages }) => tf.max(tf.abs(advantages)));
      return { total: sum, scored: count, credit: tf.addN([tf.scalar(0), ...sizes]) };
    },
    schedule: ({ batches }, { state: { history, previous }, measured }) => {
      if (measured.scored === 0) return { batches };
      const meanReward = measured.total / measured.scored;
      const { score, coefficient } = improvementScore({ history, meanReward }, scoring);
      // With advantages of 0 a replay teaches nothing, yet Adam's momentum would move the weights.
      const replays =
        history.length >= window && coefficient * measured.credit !== 0 ? previous : [];
      return {
        batches: [
          ...replays.map((batch) => ({
            ...batch,
            advantages: tf.mul(coefficient, batch.advantages),
          })),
          ...batches,
        ],
        state: {
          history: [...history, meanReward].slice(-window),
          previous: batches.filter(({ kind }) => kind === 'fresh').map(toStored),
        },
        metrics: {
          'pipo/score': score,
          'pipo/coefficient': coefficient,
          'pipo/replays': replays.length,
        },
      };
    },
    ...(surrogate === 'ratioMin' && ratioMinHooks(clipOption(steps, 'clipHigh') ?? 0.2)),
    advise: ({ rolloutBatches = Infinity }) => {
      if (rolloutBatches <= window) {
        return `pipo first replays at step ${window + 1}, and this run has ${rolloutBatches}. Train for more steps, or give it a smaller "window".`;
      }
      const bypassed = steps.find((step) => step.name !== 'pipo' && (step.gate ?? step.weight));
      return bypassed && surrogate === 'ratioMin'
        ? `With "surrogate":"ratioMin", ${bypassed.name} has no effect on pipo's replays. Leave that option out.`
        : undefined;
    },
  });
}

/**
 * PIPO (arXiv 2604.00860): judges the last update by {@link improvementScore}, and replays its batch
 * before the fresh one, with advantages scaled by the verdict. So a good update is repeated and a bad
 * one is partly undone. The score reads raw rewards, before any step drops or shapes them.
 *
 * Its state holds the last batch, with all its columns. It reports `pipo/score`, `pipo/coefficient`
 * and `pipo/replays`. Our sources for the paper are its authors' project page and a reader's notes.
 */
export const pipo = (options: PipoOptions = {}): Plugin =>
  build(parse('pipo', schema, options), []);
