/** Arithmetic over plain lists. They may be as long as the data, so none is spread into a call. */
import { permutation } from '@polopt/core/internal';

/** The sum, which is 0 for none. */
export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The mean of at least one value. */
export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The largest, which is −Infinity for none. */
export const largest = (values: readonly number[]): number =>
  values.reduce((a, b) => Math.max(a, b), -Infinity);

/** The nearest number within `[low, high]`. */
export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value));

/** The items in a repeatable random order. */
export const shuffled = <Item>(items: readonly Item[], seed: number): Item[] =>
  permutation(items.length, seed).map((index) => items[index] as Item);
