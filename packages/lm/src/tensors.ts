/** Small operations on tensors, each in the form that is fast on every backend. */
import * as tf from '@tensorflow/tfjs';

/** Indices for {@link takeRows}, which become the leading axes `shape` of its result. */
export const rowIndices = (
  rows: Int32Array | readonly number[],
  shape: readonly number[] = [rows.length],
): tf.Tensor => tf.tensor(Int32Array.from(rows), [...shape, 1], 'int32');

/** Whole rows of `table`. It copies blocks, where `tf.gather` on wasm copies value by value. */
export const takeRows = (table: tf.Tensor, indices: tf.Tensor): tf.Tensor =>
  tf.gatherND(table, indices);

/** `tf.concat`, which costs nothing for one piece. */
export const joined = (pieces: readonly tf.Tensor[], axis: number): tf.Tensor =>
  pieces.length === 1 && pieces[0] ? pieces[0] : tf.concat([...pieces], axis);

/** `tf.split`, which costs nothing for one piece. */
export const pieces = (x: tf.Tensor, sizes: readonly number[], axis: number): tf.Tensor[] =>
  sizes.length === 1 ? [x] : tf.split(x, [...sizes], axis);

/** The sum of one or more tensors of one shape. */
export const total = (terms: readonly tf.Tensor[]): tf.Tensor =>
  terms.reduce((a, b) => tf.add(a, b));

/** Frees the values of a map. */
export const disposeAll = (tensors: ReadonlyMap<unknown, tf.Tensor>): void =>
  tf.dispose([...tensors.values()]);

/** Collects tensors over several awaits, and frees those made so far if one fails. */
export async function collectTensors(
  fill: (tensors: Map<string, tf.Tensor>) => Promise<void>,
): Promise<Map<string, tf.Tensor>> {
  const tensors = new Map<string, tf.Tensor>();
  try {
    await fill(tensors);
    return tensors;
  } catch (error) {
    disposeAll(tensors);
    throw error;
  }
}

/** The values of a tensor that is made only to be read. */
export async function valuesOf(make: () => tf.Tensor): Promise<Float32Array> {
  const tensor = tf.tidy(() => tf.clone(make()));
  try {
    return await tensor.data<'float32'>();
  } finally {
    tensor.dispose();
  }
}
