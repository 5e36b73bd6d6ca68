/** The critic: one linear layer on the final hidden states, so it shares the decoder with the policy. */
import * as tf from '@tensorflow/tfjs';

import { entry } from '../lists.js';
import type { Architecture, Weights } from './architecture.js';

/** A head that gives every token a value of 0. */
export const newValueHead = ({ width }: Architecture): Map<string, tf.Variable> =>
  new Map([
    ['value.weight', tf.tidy(() => tf.variable(tf.zeros([width, 1])))],
    ['value.bias', tf.tidy(() => tf.variable(tf.zeros([1])))],
  ]);

/** The value `[N]` of the state before each token, from the `hidden [N,H]` state that predicts it. */
export const valuesFrom = (head: Weights, hidden: tf.Tensor): tf.Tensor =>
  tf.add(
    tf.reshape(tf.matMul(hidden, entry(head, 'value.weight')), [-1]),
    entry(head, 'value.bias'),
  );
