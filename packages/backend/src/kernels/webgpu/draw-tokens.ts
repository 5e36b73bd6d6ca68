import { sizeOf } from '@polopt/core/internal';
import type * as tf from '@tensorflow/tfjs';

import { lanes, reduceWorkgroup, runShader } from './program.js';

/** A workgroup per row. An entrant of a race is its weight over its clock, and its index. */
const code = `
  var<workgroup> entrants : array<vec2<f32>, ${lanes}>;

  fn faster(a : vec2<f32>, b : vec2<f32>) -> vec2<f32> {
    return select(a, b, b.x > a.x || (b.x == a.x && b.y < a.y));
  }

  fn weightAt(at : i32, largest : f32) -> f32 {
    let shifted = f32(logits[at]) - largest;
    return select(0.0, exp(shifted), shifted > -87.0);
  }

  fn main(index : i32) {
    let row = min(index / ${lanes}, uniforms.size - 1);
    let lane = index % ${lanes};
    let start = row * uniforms.logitsShape[1];
    let end = start + uniforms.logitsShape[1];
    let blocks = uniforms.blockClocksShape[1];
    let size = uniforms.placeClocksShape[1];

    var own = vec2<f32>(-3e38, 0.0);
    for (var at = start + lane; at < end; at += ${lanes}) { own.x = max(own.x, f32(logits[at])); }
    ${reduceWorkgroup('entrants', 'own', 'faster')}
    let largest = entrants[0].x;

    own = vec2<f32>(0.0);
    for (var block = lane; block < blocks; block += ${lanes}) {
      var sum = 0.0;
      let first = start + block * size;
      for (var at = first; at < min(first + size, end); at++) { sum += weightAt(at, largest); }
      own = faster(own, vec2<f32>(sum / blockClocks[row * blocks + block], f32(block)));
    }
    ${reduceWorkgroup('entrants', 'own', 'faster')}
    let first = start + i32(entrants[0].y) * size;

    own = vec2<f32>(0.0);
    for (var place = lane; place < min(size, end - first); place += ${lanes}) {
      let speed = weightAt(first + place, largest) / placeClocks[row * size + place];
      own = faster(own, vec2<f32>(speed, f32(place)));
    }
    ${reduceWorkgroup('entrants', 'own', 'faster')}
    if (lane == 0) { setOutputAtIndex(row, f32(first - start) + entrants[0].y); }
  }`;

export const drawTokens: tf.KernelFunc = ({ inputs, backend }) => {
  const rows = sizeOf(inputs.logits as tf.Tensor, 0);
  const shader = { key: 'drawTokens', code, outputShape: [rows], threads: rows * lanes };
  return runShader(backend, inputs as tf.NamedTensorMap, shader);
};
