/** AdamW (Loshchilov and Hutter, arXiv:1711.05101) with global-norm clipping, as PyTorch has them. */
import type { UpdateSettings } from '@polopt/core';
import * as tf from '@tensorflow/tfjs';

import { entry } from './lists.js';
import type { Weights } from './model/architecture.js';
import { disposeAll, valuesOf } from './tensors.js';

/** What the optimiser remembers. It has no moments before its first update. */
export type AdamState = {
  readonly updates: number;
  readonly means: Map<string, tf.Tensor>;
  readonly squares: Map<string, tf.Tensor>;
};

const emptyState = (): AdamState => ({ updates: 0, means: new Map(), squares: new Map() });

/** Whether a gradient of this norm makes an update. */
export const isApplied = (norm: number): boolean => norm > 0 && Number.isFinite(norm);

function put(tensors: Map<string, tf.Tensor>, key: string, value: tf.Tensor): void {
  const old = tensors.get(key);
  tensors.set(key, tf.keep(value));
  old?.dispose();
}

/** Sums gradients, and applies them to its variables. */
export class AdamW {
  private current = emptyState();
  private readonly pending = new Map<string, tf.Tensor>();

  constructor(private readonly variables: ReadonlyMap<string, tf.Variable>) {}

  get state(): AdamState {
    return this.current;
  }

  /** Drops all that it holds, and takes over `state`. */
  reset(state = emptyState()): void {
    for (const held of [this.pending, this.current.means, this.current.squares]) disposeAll(held);
    this.pending.clear();
    this.current = state;
  }

  /** Adds to the gradient that the next step applies. It borrows `gradients`. */
  accumulate(gradients: Weights): void {
    for (const [key, gradient] of gradients) {
      const earlier = this.pending.get(key);
      put(this.pending, key, earlier ? tf.add(earlier, gradient) : tf.clone(gradient));
    }
  }

  /** Applies the gradient unless it is zero or not finite, and clears it. Resolves to its norm. */
  async step(settings: UpdateSettings): Promise<number> {
    try {
      const norm = await this.pendingNorm();
      if (isApplied(norm)) {
        this.update(settings, Math.min(1, settings.maxGradNorm / (norm + 1e-6)));
      }
      return norm;
    } finally {
      this.dropGradient();
    }
  }

  /** Forgets the gradient that the next step would have applied. */
  dropGradient(): void {
    disposeAll(this.pending);
    this.pending.clear();
  }

  private async pendingNorm(): Promise<number> {
    if (this.pending.size === 0) return 0;
    // Rows first: one running float32 sum over a whole matrix loses digits on wasm.
    const squared = (g: tf.Tensor): tf.Tensor => tf.tidy(() => tf.sum(tf.sum(tf.mul(g, g), -1)));
    const squares = await valuesOf(() => tf.stack([...this.pending.values()].map(squared)));
    return Math.sqrt(squares.reduce((a, b) => a + b, 0));
  }

  private update(settings: UpdateSettings, clip: number): void {
    const { learningRate, betas, epsilon, weightDecay } = settings;
    const [beta1, beta2] = betas;
    const { means, squares } = this.current;
    const updates = this.current.updates + 1;
    // Both bias corrections fold into the step size and epsilon.
    const rootCorrection = Math.sqrt(1 - beta2 ** updates);
    const stepSize = (learningRate * rootCorrection) / (1 - beta1 ** updates);
    const blend = (old: tf.Tensor | undefined, beta: number, added: tf.Tensor): tf.Tensor =>
      old ? tf.add(tf.mul(old, beta), added) : added;

    for (const [key, weight] of this.variables) {
      tf.tidy(() => {
        const g = this.pending.get(key) ?? tf.zeros(weight.shape);
        put(means, key, blend(means.get(key), beta1, tf.mul(g, (1 - beta1) * clip)));
        const square = tf.mul(tf.mul(g, g), (1 - beta2) * clip ** 2);
        put(squares, key, blend(squares.get(key), beta2, square));
        const spread = tf.add(tf.sqrt(entry(squares, key)), epsilon * rootCorrection);
        const decayed = weightDecay > 0 ? tf.mul(weight, 1 - learningRate * weightDecay) : weight;
        weight.assign(tf.sub(decayed, tf.mul(tf.div(entry(means, key), spread), stepSize)));
      });
    }
    this.current = { updates, means, squares };
  }
}
