/**
 * Turns and other segments of a row. A value per segment is kept in a `[B,T]` tensor, on the
 * segment's last token, so nothing has to count the segments. All is linear in T, with no gradient.
 */
import * as tf from '@tensorflow/tfjs';

import { sizeOf } from '../checks.js';
import { PoloptError } from '../errors.js';
import { tokensAfter } from './rows.js';
import { toBool, toFloat, zeroMasked } from './safe.js';
import { reverseScan, shiftLeft } from './scan.js';
import { withoutGradient } from './tape.js';

/** A division of the live tokens into segments. Both are bool `[B,T]`. */
export type Segments = {
  live: tf.Tensor;
  /** The last token of each segment. */
  ends: tf.Tensor;
};

/** At each position, the value at the nearest `marked` one from there on; 0 if there is none. */
const fromNext = (values: tf.Tensor, marked: tf.Tensor): tf.Tensor =>
  reverseScan(zeroMasked(toFloat(values), marked), tf.logicalNot(marked));

/** Turns: the unbroken runs of live tokens. */
export const turnsOf = (mask: tf.Tensor): Segments =>
  withoutGradient(() => {
    const live = tf.clone(toBool(mask));
    return { live, ends: tf.logicalAnd(live, tf.equal(shiftLeft(toFloat(live)), 0)) };
  });

/** The runs of live tokens with equal `segmentIds [B,T]`. A masked position does not break one. */
export const segmentsOf = (segmentIds: tf.Tensor, mask: tf.Tensor): Segments =>
  withoutGradient(() => {
    const live = tf.clone(toBool(mask));
    const changes = tf.notEqual(toFloat(segmentIds), shiftLeft(fromNext(segmentIds, live)));
    const isLast = tf.equal(tokensAfter(live), 0);
    return { live, ends: tf.logicalAnd(live, tf.logicalOr(changes, isLast)) };
  });

/** Each segment's sum of `values [B,T]` on its last token, and 0 elsewhere. */
export const segmentSums = (values: tf.Tensor, { live, ends }: Segments): tf.Tensor =>
  withoutGradient(() => {
    // A running sum that restarts, since differences of one long sum would lose digits.
    const continues = shiftLeft(tf.reverse(toFloat(tf.logicalNot(ends)), 1));
    const running = reverseScan(tf.reverse(zeroMasked(toFloat(values), live), 1), continues);
    return zeroMasked(tf.reverse(running, 1), ends);
  });

/** The value on each segment's last token, given to all of its tokens. */
export const overSegments = (values: tf.Tensor, { live, ends }: Segments): tf.Tensor =>
  withoutGradient(() => zeroMasked(fromNext(values, ends), live));

/** The ids with −1 at masked positions, and where they are neither −1 nor one of `count` segments. */
function liveIds(
  segmentIds: tf.Tensor,
  mask: tf.Tensor,
  count: number,
): { ids: tf.Tensor; stray: tf.Tensor } {
  const ids = tf.where(toBool(mask), toFloat(segmentIds), -1);
  const nearest = tf.clipByValue(tf.round(ids), -1, count - 1);
  return { ids, stray: tf.logicalOr(tf.isNaN(ids), tf.notEqual(ids, nearest)) };
}

/**
 * Each live token's entry of `values [B,S]`, by its `segmentIds [B,T]`. An id of −1 and a masked
 * position get 0, and an id with no entry gets NaN.
 */
export const lookUpSegments = (
  values: tf.Tensor,
  segmentIds: tf.Tensor,
  mask: tf.Tensor,
): tf.Tensor =>
  withoutGradient(() => {
    const [rows, count] = [sizeOf(values, 0), sizeOf(values, 1)];
    const { ids, stray } = liveIds(segmentIds, mask, count);
    const ofNone = tf.zeros([rows, 1]);
    const table = count === 0 ? ofNone : tf.concat([ofNone, toFloat(values)], 1);
    const rowStarts = tf.range(0, table.size, count + 1, 'int32');
    const columns = tf.cast(tf.where(stray, 0, tf.add(ids, 1)), 'int32');
    const found = tf.gather(tf.reshape(table, [-1]), tf.add(columns, tf.expandDims(rowStarts, 1)));
    return tf.where(stray, tf.fill(found.shape, NaN), found);
  });

/** How many live tokens have an id with no entry in `values [B,S]`, for a step's `measure`. */
export const countStrayIds = (
  values: tf.Tensor,
  segmentIds: tf.Tensor,
  mask: tf.Tensor,
): tf.Tensor =>
  withoutGradient(() => tf.sum(toFloat(liveIds(segmentIds, mask, sizeOf(values, 1)).stray)));

/** Throws if {@link countStrayIds} found any. `ids` and `values` name the columns. */
export function refuseStrayIds(owner: string, count: number, ids: string, values: string): void {
  if (count === 0) return;
  throw new PoloptError(
    'INVALID_VALUE',
    `${owner}: "${ids}" must index a row of "${values}" from 0, or be −1 for none, but does neither at ${count} of the live tokens.`,
  );
}
