/** Small operations on plain arrays. */

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The largest of some sizes, or 0. Unlike `Math.max(...sizes)`, it takes any number of them. */
export const largest = (sizes: readonly number[]): number =>
  sizes.reduce((a, b) => Math.max(a, b), 0);

/** An item that the caller knows to be there. */
export function at<Item>(items: ArrayLike<Item>, index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError(`No item ${index} among ${items.length}.`);
  return item;
}

/** An entry that the caller knows to be there. */
export function entry<Value>(map: ReadonlyMap<string, Value>, key: string): Value {
  const value = map.get(key);
  if (value === undefined) throw new RangeError(`No entry "${key}".`);
  return value;
}

/** The first few of many names, for an error message. */
export const listSome = (names: readonly string[]): string =>
  names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
