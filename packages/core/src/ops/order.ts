/** Choosing and moving values by their order, with no read of the device. */
import * as tf from '@tensorflow/tfjs';

import { sizeOf } from '../checks.js';
import { lowest } from './rows.js';
import { cumulativeSum, gatherRows, toBool, toFloat } from './safe.js';
import { withoutGradient } from './tape.js';

/** The flat indices of `values`, from the largest down. Those that are not `among` come last. */
export const fallingOrder = (values: tf.Tensor, among: tf.Tensor): tf.Tensor =>
  withoutGradient(() => {
    const ranked = tf.reshape(tf.where(toBool(among), toFloat(values), lowest), [-1]);
    return tf.topk(ranked, ranked.size).indices;
  });

/** Where the `count` largest of `values` lie, `among` some. Any that tie with the last are in too. */
export const largestAmong = (values: tf.Tensor, among: tf.Tensor, count: tf.Tensor): tf.Tensor =>
  withoutGradient(() => {
    const ranked = tf.where(toBool(among), toFloat(values), lowest);
    const falling = tf.topk(tf.reshape(ranked, [-1]), ranked.size).values;
    const last = tf.clipByValue(tf.sub(tf.reshape(count, [1]), 1), 0, ranked.size - 1);
    const threshold = tf.gather(falling, tf.cast(last, 'int32'));
    return tf.logicalAnd(toBool(among), tf.greaterEqual(ranked, threshold));
  });

/**
 * `close` moves each row's live values to its front, in order, and the masked ones behind them. `open`
 * moves the live ones back. Both take `[B,T]` and give float32. Call them inside `tf.tidy`.
 */
export function closedUp(
  mask: tf.Tensor,
): Record<'close' | 'open', (values: tf.Tensor) => tf.Tensor> {
  const [live, width] = [toFloat(toBool(mask)), sizeOf(mask, 1)];
  const rowStarts = tf.expandDims(tf.range(0, mask.size, width, 'int32'), 1);
  const from = (columns: tf.Tensor) => (values: tf.Tensor) =>
    gatherRows(tf.reshape(toFloat(values), [-1]), tf.add(tf.cast(columns, 'int32'), rowStarts));
  const liveFirst = tf.sub(tf.mul(live, width), tf.range(0, width));
  return {
    close: from(tf.topk(liveFirst, width).indices),
    open: from(tf.relu(tf.sub(cumulativeSum(live, 1), 1))),
  };
}
