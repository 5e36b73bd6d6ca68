import * as tf from '@tensorflow/tfjs';
import type { Monoid } from 'fp-ts/lib/Monoid.js';

import { divideOrZero, sumRows, toBool, toFloat } from './ops/safe.js';
import { withoutGradient } from './ops/tape.js';

/** A mean that is not divided yet, so that pieces of a batch add up. With no `count`, a total. */
export type Tally = { sum: tf.Tensor; count?: tf.Tensor };

/** A statistic that stays on the device, in a form that combines across micro-batches. */
export type Metric = Tally | { max: tf.Tensor } | { min: tf.Tensor };

/** Metrics by name. {@link readMetrics} turns them into numbers. */
export type Metrics = Record<string, Metric>;

/** The mean of `values` where `mask` is set, as a metric. Bool values give a share. */
export const meanOver = (values: tf.Tensor, mask: tf.Tensor): Tally =>
  withoutGradient(() => {
    const [sums, counts] = sumRows(values, mask);
    return { sum: tf.sum(sums), count: tf.sum(counts) };
  });

/** The total of `values` where `mask` is set, as a metric. Bool values give a count. */
export const sumOver = (values: tf.Tensor, mask: tf.Tensor): Tally =>
  withoutGradient(() => ({ sum: tf.sum(sumRows(values, mask)[0]) }));

/** The largest of `values` where `mask` is set, as a metric. */
export const maxOver = (values: tf.Tensor, mask: tf.Tensor): { max: tf.Tensor } =>
  withoutGradient(() => ({ max: tf.max(tf.where(toBool(mask), toFloat(values), -Infinity)) }));

/** The smallest of `values` where `mask` is set, as a metric. */
export const minOver = (values: tf.Tensor, mask: tf.Tensor): { min: tf.Tensor } =>
  withoutGradient(() => ({ min: tf.min(tf.where(toBool(mask), toFloat(values), Infinity)) }));

/** The mean or total that a tally stands for; 0 if it counted nothing. */
export const valueOf = ({ sum, count }: Tally): tf.Tensor =>
  count ? divideOrZero(sum, count) : tf.clone(sum);

/** Records combined key by key. A key that only one side has is kept as it is. */
export const recordMonoid = <Value>(
  combine: (a: Value, b: Value) => Value,
): Monoid<Record<string, Value>> => ({
  empty: {},
  concat: (left, right) => {
    const merged = { ...left };
    for (const [name, value] of Object.entries(right)) {
      const earlier = left[name];
      merged[name] = earlier === undefined ? value : combine(earlier, value);
    }
    return merged;
  },
});

const addTallies = (a: Tally, b: Tally): Tally => ({
  sum: tf.add(a.sum, b.sum),
  ...(a.count && b.count && { count: tf.add(a.count, b.count) }),
});

/** Adds the terms of two pieces of a batch. */
export const talliesMonoid = /* @__PURE__ */ recordMonoid(addTallies);

/** Combines the metrics of two pieces of a batch. One name is one kind of metric in both. */
export const metricsMonoid = /* @__PURE__ */ recordMonoid<Metric>((a, b) => {
  if ('max' in a) return { max: tf.maximum(a.max, (b as typeof a).max) };
  if ('min' in a) return { min: tf.minimum(a.min, (b as typeof a).min) };
  return addTallies(a, b as Tally);
});

/** Adds a step's metrics to `all`. A name that is taken gets the step's name in front. */
export function addMetrics<Value>(
  all: Record<string, Value>,
  step: string,
  own: Readonly<Record<string, Value>> = {},
): void {
  for (const [name, metric] of Object.entries(own)) {
    all[name in all ? `${step}/${name}` : name] = metric;
  }
}

/** The number in a tensor of one element. */
export const readScalar = async (scalar: tf.Tensor): Promise<number> =>
  (await scalar.data())[0] ?? NaN;

async function readMetric(metric: Metric | number): Promise<number | undefined> {
  if (typeof metric === 'number') return metric;
  if ('sum' in metric) {
    const count = metric.count ? await readScalar(metric.count) : 1;
    return count === 0 ? undefined : (await readScalar(metric.sum)) / count;
  }
  const [extreme, ofNothing] = 'max' in metric ? [metric.max, -Infinity] : [metric.min, Infinity];
  const value = await readScalar(extreme);
  return value === ofNothing ? undefined : value;
}

/**
 * Reads metrics, or a loss's `terms`, from the device. One that covered no token is left out rather
 * than reported as 0. The tensors are not disposed.
 */
export async function readMetrics(
  metrics: Readonly<Record<string, Metric | number>>,
): Promise<Record<string, number>> {
  const entries = await Promise.all(
    Object.entries(metrics).map(
      async ([name, metric]) => [name, await readMetric(metric)] as const,
    ),
  );
  return Object.fromEntries(
    entries.filter((entry): entry is [string, number] => entry[1] !== undefined),
  );
}
