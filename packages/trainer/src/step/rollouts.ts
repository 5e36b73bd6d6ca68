import * as tf from '@tensorflow/tfjs';
import { type Policy, PoloptError, type Rollouts, type Sequences } from '@polopt/core';
import { columnOf, padded, readsField, scoped } from '@polopt/core/internal';

import { reads } from '../columns/plan.js';
import { scoreColumns } from '../columns/written-scores.js';
import { shiftedToTurns } from '../episodes/credit.js';
import type { Job } from '../job.js';
import { type Responses, rowColumns } from './row-columns.js';
import type { Sample } from '../sampling/samples.js';

type Written = Pick<Sample, 'promptTokens' | 'tokens' | 'written'>;

/** The columns that token ids alone decide. The mask is of what the model wrote, never of a pad id. */
export function sequenceColumns(rows: readonly Written[]): Sequences & { mask: tf.Tensor } {
  const prompts = rows.map(({ promptTokens }) => promptTokens);
  const responses = rows.map(({ tokens }) => tokens);
  const lengthsOf = (lists: (readonly number[])[]): tf.Tensor =>
    columnOf(
      lists.map(({ length }) => length),
      'int32',
    );
  return {
    promptTokens: padded(prompts, 'int32'),
    promptLengths: lengthsOf(prompts),
    responseTokens: padded(responses, 'int32'),
    responseLengths: lengthsOf(responses),
    mask: padded(
      rows.map(({ tokens, written }) => tokens.map((_, i) => Number(written?.[i] ?? true))),
    ),
  };
}

/** Each response's second reply, for a policy to score. */
function targetColumns(samples: readonly Sample[]): tf.NamedTensorMap {
  const targets = samples.map(({ target }) => target ?? { promptTokens: [], tokens: [] });
  const { responseTokens, responseLengths, mask } = sequenceColumns(targets);
  return { targetTokens: responseTokens, targetLengths: responseLengths, targetMask: mask };
}

/** The columns that need no further pass of a model. */
function sampledColumns(responses: Responses, job: Job): Sequences & tf.NamedTensorMap {
  const { samples } = responses;
  const wanted = Object.entries(rowColumns).filter(([field]) => reads(job.algorithm, field));
  const creditsTurns =
    job.episodes &&
    job.algorithm.steps.some((step) => step.estimate && readsField(step, 'tokenRewards'));
  return {
    ...sequenceColumns(samples),
    ...(creditsTurns && {
      tokenRewards: padded(samples.map(({ turnRewards = [] }) => shiftedToTurns(turnRewards))),
    }),
    ...Object.fromEntries(wanted.map(([field, make]) => [field, make(responses, job)])),
    ...(job.scoreTokens && scoreColumns(samples, job.scoreTokens)),
    ...(reads(job.algorithm, 'targetMask') && targetColumns(samples)),
    rewards: columnOf(samples.map(({ reward }) => reward ?? NaN)),
    groupIds: columnOf(
      samples.map(({ group }) => group),
      'int32',
    ),
    truncated: columnOf(
      samples.map(({ truncated }) => truncated),
      'bool',
    ),
    samplerLogProbs: padded(samples.map(({ logProbs }) => logProbs)),
  };
}

/** One of a model's scores for each token of some responses, on the host. */
export const scoreRows = (
  model: Policy,
  rows: readonly Written[],
  temperature: number,
  score: 'logProbs' | 'entropies',
): Promise<number[][]> =>
  scoped(async (own) => {
    const scores = own(await model.score(own(sequenceColumns(rows)), { temperature }));
    return (await scores[score].array()) as number[][];
  });

/** What each response's own teacher makes of its tokens. */
async function teacherLogProbs(
  samples: readonly Sample[],
  temperature: number,
): Promise<tf.Tensor> {
  const rows = new Map<Sample, number[]>();
  for (const teacher of new Set(samples.flatMap((sample) => sample.teacher ?? []))) {
    const taught = samples.filter((sample) => sample.teacher === teacher);
    const values = await scoreRows(teacher, taught, temperature, 'logProbs');
    taught.forEach((sample, row) => rows.set(sample, values[row] ?? []));
  }
  return padded(samples.map((sample) => rows.get(sample) ?? []));
}

export const needsReference = ({ algorithm, settings }: Job): boolean =>
  settings.logKl || reads(algorithm, 'refLogProbs');

/**
 * Responses as the tensors that the algorithm needs. The caller owns them. If they are `stale`, from
 * other weights or another prompt, `oldLogProbs` are scored anew, and `samplerLogProbs` stay the sampler's.
 */
export async function toRollouts(
  responses: Responses,
  job: Job,
  stale: boolean,
): Promise<Rollouts & Sequences> {
  const [{ samples }, { policy, algorithm }] = [responses, job];
  const { temperature } = job.settings;
  if (samples.some(({ tokens, logProbs }) => tokens.length !== logProbs.length)) {
    throw new PoloptError(
      'INVALID_SHAPE',
      'The policy must report one log-prob per sampled token.',
    );
  }
  return scoped(async (own) => {
    const columns = own(tf.tidy(() => sampledColumns(responses, job)));
    const entropies = samples.flatMap((sample) => (sample.entropies ? [sample.entropies] : []));
    const hasEntropies = entropies.length === samples.length;
    const outputs = policy.outputs.filter((name) => name !== 'entropies' && reads(algorithm, name));
    // A step that compares the two needs to see what rounding puts between them.
    const seeksGap = policy.precision === 'bf16' && reads(algorithm, 'samplerLogProbs');
    const samplerWillDo =
      outputs.length === 0 && !seeksGap && (hasEntropies || !reads(algorithm, 'entropies'));
    if (job.supervised ?? (policy.samplerMatchesScore && samplerWillDo && !stale)) {
      columns.oldLogProbs = tf.clone(columns.samplerLogProbs as tf.Tensor);
      if (hasEntropies) columns.entropies = padded(entropies);
    } else {
      const { logProbs, ...others } = await policy.score(columns, { temperature, outputs });
      Object.assign(columns, others, { oldLogProbs: logProbs });
    }
    if (needsReference(job)) {
      columns.refLogProbs = own(
        await policy.score(columns, { temperature, reference: true }),
      ).logProbs;
    }
    if (reads(algorithm, 'teacherLogProbs')) {
      columns.teacherLogProbs = await teacherLogProbs(samples, temperature);
    }
    return columns as Rollouts & Sequences;
  });
}
