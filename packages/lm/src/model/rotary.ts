/** Rotary position embeddings (Su et al., arXiv:2104.09864), pairing a head's two halves. */
import * as tf from '@tensorflow/tfjs';

import { at, range } from '../lists.js';
import { rowIndices, takeRows } from '../tensors.js';
import type { Architecture, Rope } from './architecture.js';
import type { Layer, Trace } from './layer.js';

/** Radians per position. They round as in transformers, whose rounding shows at far positions. */
function frequencies({ theta, stretch }: Rope, headWidth: number): number[] {
  return range(headWidth / 2).map((pair) => {
    const frequency = Math.fround(1 / Math.fround(theta ** Math.fround((2 * pair) / headWidth)));
    if (!stretch) return frequency;
    const { factor, fewTurns, manyTurns, originalLength } = stretch;
    const turns = (originalLength * frequency) / (2 * Math.PI);
    const kept = Math.min(1, Math.max(0, (turns - fewTurns) / (manyTurns - fewTurns)));
    return Math.fround(frequency * (kept + (1 - kept) / factor));
  });
}

/** Rotates the queries and keys of a fused projection, one row per position. `owner` gets its tables. */
export function rotary(
  { heads, keyHeads, headWidth }: Architecture,
  rope: Rope,
  positions: readonly number[],
  owner: Trace,
): Layer {
  const [half, allHeads] = [headWidth / 2, heads + 2 * keyHeads];
  const shape = [positions.length, allHeads * headWidth];
  const speeds = frequencies(rope, headWidth);
  const distinct = new Map([...new Set(positions)].map((position, i) => [position, i]));

  // Values turn by an angle of 0, which spares splitting them off. Tables as large as the input
  // spare broadcasting, and all blocks share them.
  const table = (wave: (angle: number) => number, firstHalfSign: number): tf.Tensor => {
    const values = new Float32Array(distinct.size * allHeads * headWidth).fill(wave(0));
    for (const [position, row] of distinct) {
      const start = row * allHeads * headWidth;
      for (let pair = 0; pair < half; pair++) {
        const value = wave(Math.fround(position * at(speeds, pair)));
        values[start + pair] = firstHalfSign * value;
        values[start + half + pair] = value;
      }
      for (let head = 1; head < heads + keyHeads; head++) {
        values.copyWithin(start + head * headWidth, start, start + headWidth);
      }
    }
    const rows = rowIndices(positions.map((position) => distinct.get(position) ?? 0));
    return owner.own(takeRows(tf.tensor(values, [distinct.size, at(shape, 1)]), rows));
  };
  const [cos, sin] = [table(Math.cos, 1), table(Math.sin, -1)];
  const halves = new Int32Array(2 * positions.length * allHeads);
  const otherHalf = owner.own(rowIndices(halves.map((_, index) => index ^ 1)));
  const across = (x: tf.Tensor): tf.Tensor =>
    tf.mul(tf.reshape(takeRows(tf.reshape(x, [-1, half]), otherHalf), shape), sin);

  // A rotation's gradient is the opposite rotation.
  return (x) => [tf.add(tf.mul(x, cos), across(x)), (dy) => tf.sub(tf.mul(dy, cos), across(dy))];
}
