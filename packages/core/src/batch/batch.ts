import * as tf from '@tensorflow/tfjs';

import { stackOnHost } from './host.js';

/** Tensors by name. */
export type Tensors<Name extends string> = { readonly [Key in Name]: tf.Tensor };

/** Tensors by name, each with one row per sequence. */
export type Columns = Record<string, tf.Tensor>;

/** The columns that every hook of `prepare` sees. Group ids run from 0, and the mask is float32. */
export type RolloutFields = Tensors<'rewards' | 'groupIds' | 'mask' | 'oldLogProbs'>;

/** The columns that the caller must supply for an algorithm's `Needs`; `prepare` makes the others. */
export type Supplied<Needs extends string> = string extends Needs
  ? unknown
  : Tensors<Exclude<Needs, 'advantages' | 'returns'>>;

/**
 * Scored samples, one row per sequence.
 *
 * - `rewards [B]`: the outcome. NaN means unscored, and the row is dropped.
 * - `groupIds [B]`: equal for responses to one prompt. Any numbers, in any order.
 * - `mask [B,T]`: 1 on tokens that the policy wrote, 0 on padding and tool output.
 * - `oldLogProbs [B,T]`: the trainer's score before any update on this batch.
 *
 * Any other tensor with a row per sequence rides along into the batches.
 */
export type Rollouts<Needs extends string = never> = RolloutFields & Supplied<Needs>;

/** Whether a batch was just sampled or is an earlier one, trained on again. */
export type BatchKind = 'fresh' | 'replay';

/** What splitting needs to know of a batch, held on the host so that it never reads the device. */
export type Layout = {
  /** Each row's group. */
  groupIds: number[];
  /** Each row's number of live tokens. */
  lengths: number[];
  /** Whether some step needs groups whole in micro-batches too. */
  wholeGroups: boolean;
  /** Set if some step needs each mini-batch in one piece. */
  wholeBatches?: true;
};

/** Rollouts that are ready for the loss, with their extra columns. `tf.dispose` frees one. */
export type Batch<Extra = unknown> = Extra &
  RolloutFields & {
    /** `[B,T]`, 0 at masked positions. */
    readonly advantages: tf.Tensor;
    readonly kind: BatchKind;
    readonly layout: Layout;
  };

/** Those rows of every tensor in `source`, as new tensors. */
export function takeRows(source: object, rows: readonly number[]): Columns {
  return tf.tidy(() => {
    const indices = tf.tensor1d([...rows], 'int32');
    const columns = Object.entries(source).filter(
      (entry): entry is [string, tf.Tensor] => entry[1] instanceof tf.Tensor,
    );
    return Object.fromEntries(
      columns.map(([name, column]) => [
        name,
        stackOnHost([column], rows) ?? tf.gather(column, indices),
      ]),
    );
  });
}

/** Those entries of a list. */
export const pick = <Item>(items: ArrayLike<Item>, rows: readonly number[]): Item[] =>
  rows.map((row) => items[row] as Item);

/** The rows of each group, with groups in order of first appearance. */
export function rowsByGroup(groupIds: readonly number[]): number[][] {
  const groups = new Map<number, number[]>();
  groupIds.forEach((id, row) => {
    const rows = groups.get(id);
    if (rows) rows.push(row);
    else groups.set(id, [row]);
  });
  return [...groups.values()];
}

/** The same groups, numbered from 0 in order of first appearance. */
export function renumber(groupIds: readonly number[]): number[] {
  const dense = new Array<number>(groupIds.length);
  rowsByGroup(groupIds).forEach((rows, group) => rows.forEach((row) => (dense[row] = group)));
  return dense;
}
