import * as tf from '@tensorflow/tfjs';
import { expect, test, vi } from 'vitest';

import { expectClose, expectNoLeak } from '../../testing/index.js';
import { stopGradient, withGradient, withoutGradient, withTape } from './tape.js';

test('stopGradient makes a factor constant', async () => {
  await expectClose(tf.grad((x) => tf.mul(x, stopGradient(x)))(tf.scalar(3)), 3, 0);
  await expectClose(tf.grad(stopGradient)(tf.scalar(3)), 0, 0);
});

test('a comparison is safe inside withoutGradient', async () => {
  const relu = (x: tf.Tensor) =>
    tf.sum(
      tf.where(
        withoutGradient(() => tf.greater(x, 0)),
        x,
        0,
      ),
    );
  await expectClose(tf.grad(relu)(tf.tensor([1, -1])), [1, 0], 0);
});

test('one forward pass serves several backward passes', async () => {
  const [x, unused] = [tf.scalar(3), tf.scalar(1)];
  const [ofSquare, ofCube] = withTape((backward) => {
    const square = tf.square(x);
    const cube = tf.mul(square, x);
    return [backward(square, [x, unused]), backward(cube, [x])];
  });
  await expectClose([await ofSquare[0]!.data(), await ofCube[0]!.data()], [6, 27]);
  expect(ofSquare[1]).toBeUndefined();
});

test('a hand-written gradient runs only if its input is asked for', () => {
  const [x, frozen] = [tf.scalar(3), tf.scalar(1)];
  const gradient = vi.fn((upstream: tf.Tensor) => upstream);
  withTape((backward) => {
    const y = tf.add(x, withGradient(tf.scalar(0), { input: frozen, saved: [], gradient }));
    backward(y, [x]);
    expect(gradient).not.toHaveBeenCalled();
    backward(y, [frozen]);
  });
  expect(gradient).toHaveBeenCalledOnce();
});

test('a forward pass that throws leaves no tensors and no tape behind', async () => {
  const x = tf.scalar(3);
  await expectNoLeak(() => {
    const failing = () =>
      withTape(() => {
        tf.exp(tf.square(x));
        throw new Error('the model failed');
      });
    expect(failing).toThrow('the model failed');
  });
  await expectClose(tf.grad(tf.square)(x), 6);
});
