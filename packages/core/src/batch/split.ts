import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { type Batch, type Layout, pick, rowsByGroup, takeRows } from './batch.js';
import { checkTensor } from '../checks.js';
import { PoloptError } from '../errors.js';
import { parse } from '../options.js';
import { permutation } from '../random.js';

const miniSchema = z.strictObject({
  /** The most rows in a mini-batch. A group that is larger gets one to itself. */
  size: z.int().positive(),
  /** Shuffles the groups first. Without it they keep their order. */
  seed: z.int().nonnegative().optional(),
});
const microSchema = z
  .strictObject({
    /** The most rows in a micro-batch. */
    size: z.int().positive().optional(),
    /** The most tokens in a micro-batch. A row that is longer gets one to itself. */
    maxTokens: z.int().positive().optional(),
    /** What each row costs against `maxTokens`. By default, its live tokens. */
    tokensPerRow: z.array(z.number().nonnegative()).optional(),
  })
  .refine(({ size, maxTokens }) => size ?? maxTokens, 'Give "size", "maxTokens" or both');

/** Options of {@link miniBatches}. */
export type MiniBatchOptions = z.input<typeof miniSchema>;
/** Options of {@link microBatches}. */
export type MicroBatchOptions = z.input<typeof microSchema>;

function layoutOf(owner: string, batch: Partial<Batch> | undefined): Layout {
  if (!batch?.layout) {
    throw new PoloptError(
      'MISSING_FIELD',
      `${owner} needs one of the batches that prepare() returns; this has no "layout".`,
    );
  }
  checkTensor(owner, 'mask', batch.mask);
  return batch.layout;
}

/** Packs units of rows, in order, into pieces within both limits. */
function pack(units: number[][], maxRows: number, costs: number[], maxCost: number): number[][] {
  const pieces: { rows: number[]; cost: number }[] = [];
  for (const unit of units) {
    const cost = pick(costs, unit).reduce((a, b) => a + b, 0);
    const last = pieces.at(-1);
    if (last && last.rows.length + unit.length <= maxRows && last.cost + cost <= maxCost) {
      last.rows.push(...unit);
      last.cost += cost;
    } else {
      pieces.push({ rows: [...unit], cost });
    }
  }
  return pieces.map((piece) => piece.rows);
}

const cut = <Whole extends Batch>(batch: Whole, pieces: number[][]): Whole[] =>
  tf.tidy(() =>
    pieces.map((rows) => ({
      ...batch,
      ...takeRows(batch, rows),
      layout: {
        ...batch.layout,
        groupIds: pick(batch.layout.groupIds, rows),
        lengths: pick(batch.layout.lengths, rows),
      },
    })),
  );

/** Splits a batch into one piece per optimiser step, keeping groups whole. You own the pieces. */
export function miniBatches<Whole extends Batch>(batch: Whole, options: MiniBatchOptions): Whole[] {
  const { size, seed } = parse('miniBatches', miniSchema, options);
  const { groupIds, lengths } = layoutOf('miniBatches', batch);
  const groups = rowsByGroup(groupIds);
  const ordered = seed === undefined ? groups : pick(groups, permutation(groups.length, seed));
  return cut(batch, pack(ordered, size, lengths, Infinity));
}

/**
 * Splits a mini-batch into pieces that fit in memory. {@link gradients} gives the same result for any
 * such split. You own the pieces.
 */
export function microBatches<Whole extends Batch>(
  batch: Whole,
  options: MicroBatchOptions,
): Whole[] {
  const settings = parse('microBatches', microSchema, options);
  const { groupIds, lengths, wholeGroups, wholeBatches } = layoutOf('microBatches', batch);
  const { size = Infinity, maxTokens = Infinity, tokensPerRow = lengths } = settings;
  if (tokensPerRow.length !== lengths.length) {
    throw new PoloptError(
      'INVALID_OPTION',
      `microBatches: "tokensPerRow" has ${tokensPerRow.length} entries, but the batch has ${lengths.length} rows.`,
    );
  }
  if (wholeBatches) return cut(batch, [[...groupIds.keys()]]);
  const units = wholeGroups ? rowsByGroup(groupIds) : groupIds.map((_, row) => [row]);
  return cut(batch, pack(units, size, tokensPerRow, maxTokens));
}
