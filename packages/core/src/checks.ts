import * as tf from '@tensorflow/tfjs';

import { PoloptError } from './errors.js';
import { show } from './options.js';

/** Throws unless `value` is a live numeric tensor. */
export function checkTensor(
  owner: string,
  field: string,
  value: unknown,
): asserts value is tf.Tensor {
  if (value === undefined) {
    throw new PoloptError('MISSING_FIELD', `${owner} needs "${field}", which is missing.`);
  }
  if (!(value instanceof tf.Tensor)) {
    throw new PoloptError(
      'INVALID_TENSOR',
      `${owner}: "${field}" must be a tf.Tensor, but is ${show(value)}. Wrap it in tf.tensor().`,
    );
  }
  if (value.isDisposed) {
    throw new PoloptError(
      'INVALID_TENSOR',
      `${owner}: "${field}" is a disposed tensor. Return it from the tf.tidy() that made it, or dispose it later.`,
    );
  }
  if (value.dtype === 'string' || value.dtype === 'complex64') {
    throw new PoloptError(
      'INVALID_TENSOR',
      `${owner}: "${field}" must be float32, int32 or bool, but is ${value.dtype}.`,
    );
  }
}

/**
 * Checks tensors against named axes, as in `{ rewards: 'B', mask: 'B T' }`. An axis takes its size
 * from `known`, or from the first tensor that has it. Ranks are exact, so nothing broadcasts. A field
 * whose axes end in `?` may be left out. B, T, V and H must not be 0, which backends treat unalike.
 */
export function checkShapes(
  owner: string,
  tensors: Readonly<Record<string, unknown>> | undefined,
  axesByField: Readonly<Record<string, string>>,
  known: Readonly<Record<string, number>> = {},
): void {
  const sizes = { ...known };
  for (const [field, spec] of Object.entries(axesByField)) {
    const tensor = tensors?.[field];
    if (tensor === undefined && spec.endsWith('?')) continue;
    checkTensor(owner, field, tensor);
    const axes = spec.split(/[ ?]/).filter(Boolean);
    const fits =
      tensor.rank === axes.length &&
      axes.every((axis, i) => (sizes[axis] ?? tensor.shape[i]) === tensor.shape[i]);
    if (!fits) {
      const expected = axes.map((axis) => (axis in sizes ? `${axis} = ${sizes[axis] ?? 0}` : axis));
      throw new PoloptError(
        'INVALID_SHAPE',
        `${owner}: "${field}" must have shape [${expected.join(', ')}], but has [${tensor.shape.join(', ')}].`,
      );
    }
    if (
      axes.some((axis, i) => /^[BTVH]$/.test(axis) && !(axis in sizes) && tensor.shape[i] === 0)
    ) {
      throw new PoloptError(
        'INVALID_SHAPE',
        `${owner}: "${field}" must not be empty, but has shape [${tensor.shape.join(', ')}].`,
      );
    }
    axes.forEach((axis, i) => (sizes[axis] = sizeOf(tensor, i)));
  }
}

/** Throws unless the named tensors all have the shape of the first. */
export function checkAlike(
  owner: string,
  tensors: Readonly<Record<string, unknown>> | undefined,
  fields: readonly [string, ...string[]],
): void {
  const first = tensors?.[fields[0]];
  checkTensor(owner, fields[0], first);
  const axes = first.shape.map((_, i) => ['B', 'T'][i] ?? `D${i}`).join(' ');
  checkShapes(owner, tensors, Object.fromEntries(fields.map((field) => [field, axes])));
}

/** The size of one axis; a negative `axis` counts from the end. */
export const sizeOf = (tensor: tf.Tensor, axis: number): number => tensor.shape.at(axis) ?? 1;
