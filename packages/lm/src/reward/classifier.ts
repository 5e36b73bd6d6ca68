/** A `…ForSequenceClassification` checkpoint: the decoder, and a linear head on one token's state. */
import { PoloptError } from '@polopt/core';
import { pause, show } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import type { ModelFiles } from '../checkpoint/model-files.js';
import { checkContents } from '../checkpoint/safetensors.js';
import { openWeights, shapesOf, StoredWeights } from '../checkpoint/weights.js';
import { at, entry, range, sum } from '../lists.js';
import { Budget, type Limits, withMemoryAdvice } from '../memory/budget.js';
import { checkCapacity, leastCapacity } from '../memory/capacity.js';
import { hiddenStates, type Model } from '../model/decoder.js';
import { planPasses } from '../scoring.js';
import { disposeAll, rowIndices, takeRows, valuesOf } from '../tensors.js';

const headName = 'score.weight';
const padding = z.object({ pad_token_id: z.int().nullish() });
const configSchema = padding.extend({
  architectures: z.array(z.string()).nullish(),
  id2label: z.record(z.string(), z.string()).nullish(),
  problem_type: z.string().nullish(),
  text_config: padding.nullish(),
});

/** Token ids, of which the first `shared` are likely those of other texts too. */
export type Text = { readonly tokens: readonly number[]; readonly shared: number };

/** What the configuration says of the head. It refuses a model that has none. */
export function readHead(files: ModelFiles): {
  labels: string[];
  kind?: string | null;
  pad?: number | null;
} {
  const config = files.json('config.json', configSchema);
  const [kind] = config.architectures ?? [];
  // Granite's last layer divides by the scale of its logits, and transformers has no such class of it.
  if (
    !kind?.endsWith('ForSequenceClassification') ||
    files.architecture.family.name === 'granite'
  ) {
    throw new PoloptError(
      'UNSUPPORTED_MODEL',
      `${files.pathOf('config.json')}: the architecture ${show(kind)} is no reward model. Use a checkpoint of one of transformers' …ForSequenceClassification classes.`,
    );
  }
  return {
    // Transformers leaves out the labels when they are its default ones.
    labels: Object.values(config.id2label ?? ['LABEL_0', 'LABEL_1']),
    kind: config.problem_type,
    pad: (config.text_config ?? config).pad_token_id,
  };
}

export class Classifier {
  private constructor(
    private readonly model: Model,
    /** `[labels, width]`. It is so small that it is applied on the host. */
    private readonly head: Float32Array,
    private readonly budget: Budget,
  ) {}

  /** Reads the weights into the active backend. */
  static async load(name: string, files: ModelFiles, labels: number): Promise<Classifier> {
    // A decoder whose head is tied has no output layer of its own.
    const architecture = { ...files.architecture, tiedHead: true };
    const found = await openWeights(files.folder, architecture);
    const shapes = shapesOf(architecture).set(headName, [labels, architecture.width]);
    const fix = `polopt loads a ${architecture.family.name} model with one linear "score" layer, as its config.json describes it.`;
    checkContents(files.folder, found, shapes, 'UNSUPPORTED_MODEL', fix);

    await tf.ready();
    const stored = new StoredWeights(files.folder, architecture, found, true);
    checkCapacity(`Loading ${name}`, stored.bytes);
    const head = await entry(found, headName).read();
    const weights = await stored.read().catch((error: unknown) => {
      throw withMemoryAdvice(error, `while ${name} was loading`, 'Use a smaller reward model.');
    });
    return new Classifier(
      { architecture, weights, adapterScale: 0 },
      head,
      new Budget(stored.bytes, leastCapacity().bytes),
    );
  }

  /** Each text's logits, at its last token. */
  logits(texts: readonly Text[]): Promise<number[][]> {
    return this.budget.fit('in the reward model', (limits) => this.within(limits, texts));
  }

  dispose(): void {
    disposeAll(this.model.weights);
  }

  private async within(limits: Limits, texts: readonly Text[]): Promise<number[][]> {
    const { architecture } = this.model;
    const { width } = architecture;
    // A text's last state is the one that would predict a further token.
    const sequences = texts.map(({ tokens, shared }, index) => ({
      index,
      prompt: tokens.slice(0, Math.max(1, shared)),
      response: [...tokens.slice(Math.max(1, shared)), 0],
    }));
    const logits: number[][] = [];
    for (const { tiers, sequences: parts } of planPasses(architecture, sequences, limits)) {
      let next = sum(tiers.slice(0, -1).flatMap((tier) => tier.map(({ tokens }) => tokens.length)));
      const ends = parts.map(({ response }) => (next += response.length) - 1);
      const states = await valuesOf(() =>
        takeRows(hiddenStates(this.model, tiers), rowIndices(ends)),
      );
      // Where a text takes several passes, the one with its end comes last.
      parts.forEach(({ index }, row) => {
        logits[index] = range(this.head.length / width).map((label) =>
          sum(
            range(width).map((i) => at(states, row * width + i) * at(this.head, label * width + i)),
          ),
        );
      });
      await pause();
    }
    return logits;
  }
}
