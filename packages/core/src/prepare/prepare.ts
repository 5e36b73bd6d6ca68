import * as tf from '@tensorflow/tfjs';

import { type Algorithm, checkAlgorithm, stepsAt } from '../recipe/algorithm.js';
import { readsField } from '../recipe/step.js';
import { type Batch, pick, renumber, type Rollouts, takeRows } from '../batch/batch.js';
import { checkShapes, checkTensor, sizeOf } from '../checks.js';
import { PoloptError, suggest } from '../errors.js';
import { checkColumn, perToken, sizesOf } from '../batch/fields.js';
import type { Columns } from '../batch/batch.js';
import { HookRunner } from './hook-runner.js';
import { toFloat, zeroMasked } from '../ops/safe.js';
import { scoped } from '../scope.js';
import { rewardMetrics } from './reward-metrics.js';
import type { RolloutFields } from '../batch/batch.js';
import { checkState, isTensor, replaceIn, type State } from '../recipe/state.js';
import type { Step } from '../recipe/step.js';
import {
  checkColumns,
  checkFinite,
  checkNeeds,
  type HostRows,
  readRewards,
  readRows,
} from './validate.js';

/** What {@link prepare} returns. Only `batches` holds tensors. */
export type Prepared<Extra = unknown> = {
  /** Train on these in order, then `tf.dispose` them. Empty when no row was selected. */
  batches: Batch<Extra>[];
  /** Pass this to the next call. */
  state: State;
  /** Statistics of the raw rewards, and what the steps report. */
  metrics: Record<string, number>;
};

/** Rows on their way through the stages: on the device, and what is known of them on the host. */
type Table = {
  columns: Columns & RolloutFields;
  groupIds: number[];
  lengths: number[];
  /** Where each row stood in the rollouts. */
  origins: number[];
};

/** The columns that each stage may replace. */
const writable = {
  rescale: ['rewards'],
  shape: ['rewards', 'tokenRewards'],
  estimate: ['advantages'],
  refine: ['advantages'],
} as const;

function keepRows(runner: HookRunner, table: Table, keep: ArrayLike<unknown>): Table | undefined {
  const rows = table.lengths.map((_, row) => row).filter((row) => keep[row]);
  if (rows.length === table.lengths.length) return table;
  if (rows.length === 0) return undefined;
  const groupIds = renumber(pick(table.groupIds, rows));
  const columns = runner.hold(() => ({
    ...table.columns,
    ...takeRows(table.columns, rows),
    groupIds: tf.tensor1d(groupIds, 'int32'),
  }));
  return {
    columns,
    groupIds,
    lengths: pick(table.lengths, rows),
    origins: pick(table.origins, rows),
  };
}

/** The table with the columns that a step returned, once they are checked. */
function update(
  runner: HookRunner,
  table: Table,
  step: Step,
  result: Readonly<Record<string, unknown>>,
  replaceable: readonly string[],
): Table {
  const owner = `The result of the step "${step.name}"`;
  const allowed = [...replaceable, ...(step.provides ?? [])];
  const { mask } = table.columns;
  const columns = { ...table.columns };
  for (const [field, value] of Object.entries(result)) {
    if (value === undefined) continue;
    if (!allowed.includes(field)) {
      throw new PoloptError(
        'INVALID_RECIPE',
        `${owner} has "${field}", which its stage cannot change and its "provides" does not list. ${suggest(field, allowed)}`,
      );
    }
    const column =
      field === 'advantages'
        ? runner.hold(() => zeroMasked(perToken(owner, field, value, mask), mask))
        : value;
    checkColumn(owner, field, column, mask);
    columns[field] = column;
  }
  return { ...table, columns };
}

/** The table with the raw rewards that the `score` steps make, and those rewards on the host. */
async function score(
  runner: HookRunner,
  algorithm: Algorithm<string, string>,
  given: Table,
  rewards: number[],
): Promise<[Table, number[]]> {
  let scored: [Table, number[]] = [given, rewards];
  for (const step of stepsAt(algorithm, 'score')) {
    const [table] = scored;
    const owner = `The result of the step "${step.name}"`;
    const result = await runner.run(step, table.columns, step.score);
    checkTensor(owner, 'rewards', result.rewards);
    const floats = { ...result, rewards: runner.hold(() => toFloat(result.rewards)) };
    const next = update(runner, table, step, floats, ['rewards']);
    scored = [next, await readRewards(owner, next.columns.rewards)];
  }
  return scored;
}

async function select(
  runner: HookRunner,
  algorithm: Algorithm<string, string>,
  scored: Table | undefined,
): Promise<Table | undefined> {
  let table = scored;
  for (const step of stepsAt(algorithm, 'select')) {
    if (!table) break;
    const { keep, ...added } = await runner.run(step, table.columns, step.select);
    const sizes = sizesOf(table.columns.mask);
    checkShapes(`The result of the step "${step.name}"`, { keep }, { keep: 'B' }, sizes);
    table = keepRows(runner, update(runner, table, step, added, []), await keep.data());
  }
  return table;
}

function checkUsesTokenRewards(step: Step, { tokenRewards }: Columns): void {
  if (tokenRewards && !readsField(step, 'tokenRewards')) {
    throw new PoloptError(
      'INVALID_RECIPE',
      `The estimator "${step.name}" would ignore "tokenRewards". Add their row sums to "rewards", or use an estimator that reads them.`,
    );
  }
}

/** Takes selected rows from rewards to advantages. */
async function toBatch(
  runner: HookRunner,
  algorithm: Algorithm<string, string>,
  selected: Table,
): Promise<Batch> {
  let table = selected;
  for (const stage of ['rescale', 'shape', 'estimate', 'refine'] as const) {
    if (stage === 'refine') {
      const { advantages = runner.hold(() => tf.zeros(table.columns.mask.shape)) } = table.columns;
      const masked = runner.hold(() => zeroMasked(toFloat(advantages), table.columns.mask));
      table = { ...table, columns: { ...table.columns, advantages: masked } };
    }
    for (const step of stepsAt(algorithm, stage)) {
      if (stage === 'estimate') checkUsesTokenRewards(step, table.columns);
      const hook = step[stage] as NonNullable<Step['shape']>;
      const result: Columns = await runner.run(step, table.columns, hook);
      table = update(runner, table, step, result, writable[stage]);
      if (stage === 'estimate' || result.advantages) {
        const owner = `The result of the step "${step.name}"`;
        checkTensor(owner, 'advantages', table.columns.advantages);
        await checkFinite(owner, 'advantages', table.columns.advantages, table.columns.mask);
      }
    }
  }
  const { columns, groupIds, lengths } = table;
  const wholeGroups = algorithm.steps.some((step) => step.wholeGroups);
  const wholeBatches = algorithm.steps.some((step) => step.wholeBatches);
  const layout = { groupIds, lengths, wholeGroups, ...(wholeBatches && { wholeBatches }) };
  return { ...columns, kind: 'fresh', layout } as Batch;
}

function toTable(runner: HookRunner, given: Table['columns'], rows: HostRows): Table {
  const groupIds = renumber(rows.groupIds);
  const columns = runner.hold(() => ({
    ...given,
    rewards: toFloat(given.rewards),
    mask: toFloat(given.mask),
    groupIds: tf.tensor1d(groupIds, 'int32'),
  }));
  return { columns, groupIds, lengths: rows.lengths, origins: [...groupIds.keys()] };
}

/** The stages that decide which rows are trained on. `raw` has all rows, with their scores. */
async function scoreAndSelect(
  runner: HookRunner,
  algorithm: Algorithm<string, string>,
  given: Table['columns'],
): Promise<{ raw: Table; selected: Table | undefined }> {
  // Cloned before the first await, so the caller may dispose its tensors as soon as we yield.
  const borrowed = runner.hold(() => given);
  const rows = await readRows(algorithm, borrowed);
  const table = toTable(runner, borrowed, rows);
  const [raw, rewards] = await score(runner, algorithm, table, rows.rewards);
  Object.assign(runner.metrics, rewardMetrics({ ...rows, rewards }));

  const isScored = rewards.map((reward) => !Number.isNaN(reward));
  const selected = await select(runner, algorithm, keepRows(runner, raw, isScored));
  runner.metrics.kept_rows = selected?.lengths.length ?? 0;
  return { raw, selected };
}

/** The rows that {@link prepare} would keep, by which a loop knows whether to sample more. */
export const selectedRows = (
  algorithm: Algorithm<string, string>,
  rollouts: Rollouts,
  state: State,
): Promise<number[]> =>
  scoped(async (own) => {
    const { selected } = await scoreAndSelect(own(new HookRunner(state)), algorithm, rollouts);
    return selected?.origins ?? [];
  });

/**
 * Turns scored rollouts into the batches to train on: score, select, rescale, shape, estimate, refine
 * and schedule. It runs once per rollout batch, checks every value that the algorithm reads, and
 * borrows its inputs. Rows with a NaN reward are dropped before `select`.
 */
export async function prepare<
  Needs extends string,
  Outputs extends string,
  Given extends Rollouts<NoInfer<Needs>>,
>(
  algorithm: Algorithm<Needs, Outputs>,
  rollouts: Given,
  state: State = {},
): Promise<Prepared<Given>> {
  checkAlgorithm('prepare', algorithm);
  const given = checkColumns('prepare', rollouts);
  checkNeeds(algorithm, given);
  checkState(algorithm, state);
  if (sizeOf(given.mask, 0) === 0) return { batches: [], state, metrics: { kept_rows: 0 } };

  return scoped(async (own) => {
    const runner = own(new HookRunner(state));
    const { raw, selected } = await scoreAndSelect(runner, algorithm, given);
    let batches: readonly Batch[] = selected ? [await toBatch(runner, algorithm, selected)] : [];
    for (const step of stepsAt(algorithm, 'schedule')) {
      ({ batches } = await runner.run(step, raw.columns, (view, context) =>
        step.schedule({ ...view, batches }, context),
      ));
    }
    return {
      batches: replaceIn(batches, isTensor, tf.clone) as Batch<Given>[],
      state: runner.state,
      metrics: runner.metrics,
    };
  });
}
