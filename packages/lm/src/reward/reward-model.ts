import { type ChatMessage, PoloptError, type Prompt } from '@polopt/core';
import { callable, parse, show } from '@polopt/core/internal';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';

import { locateModel } from '../checkpoint/locate.js';
import { textFiles } from '../checkpoint/model-files.js';
import { readModelFiles } from '../checkpoint/model-folder.js';
import { hashFiles } from '../checkpoint/provenance.js';
import { weightFiles } from '../checkpoint/weights.js';
import type { Report } from '../hub/cache.js';
import { at, largest, sum } from '../lists.js';
import { usableLength } from '../memory/batching.js';
import { Tokenizer } from '../text/tokenizer.js';
import { Classifier, readHead, type Text } from './classifier.js';

/** Options of {@link loadRewardModel}. */
export type RewardModelOptions = {
  /** For a model with several labels: the one whose probability is the score, by name or by index. */
  readonly label?: string | undefined;
  /** Gets a line of text now and then during a download, and the first time that a text is cut. */
  readonly onProgress?: ((line: string) => void) | undefined;
};

/** What a reward model reads. */
export type RewardModelInput = {
  readonly prompt: Prompt;
  readonly completion: string;
  /** In an episode, all its turns. They take the place of `completion`. */
  readonly turns?: readonly { readonly response: string; readonly observation?: string }[];
};

/** A reward model in this process. The trainer takes it as one of its `rewards`. */
export type RewardModel = {
  /** The last part of the model's name. */
  readonly name: string;
  /** A hash of the model's files, by which a resumed run notices another model. */
  readonly fingerprint: string;
  /** The trainer gives it one batch of this size at a time. */
  readonly batchSize: number;
  readonly concurrency: number;
  /** The score of one response. */
  readonly score: (input: RewardModelInput) => Promise<number>;
  /** The scores of several, in their order. */
  readonly scoreBatch: (inputs: readonly RewardModelInput[]) => Promise<number[]>;
  /** Says why it could never score a response to this prompt, if so. */
  readonly check: (example: { readonly prompt: Prompt }) => string | undefined;
  /** Frees its weights. */
  readonly dispose: () => void;
};

const optionsSchema = z.strictObject({
  label: z.string().min(1).optional(),
  onProgress: callable<Report>().optional(),
});

/** How the logits become one score. */
function scoreFrom(
  name: string,
  { labels, kind }: ReturnType<typeof readHead>,
  label = labels.length === 1 ? '0' : undefined,
): (logits: number[]) => number {
  const index = labels.includes(label ?? '') ? labels.indexOf(label ?? '') : Number(label);
  if (!(index in labels)) {
    const problem = label === undefined ? 'has several labels' : `has no label ${show(label)}`;
    throw new PoloptError(
      'INVALID_OPTION',
      `The reward model ${name} ${problem}. Name the one to reward: ${labels.map(show).join(', ')}. Write model:ID#LABEL, or from code give the option "label".`,
    );
  }
  if (labels.length === 1 || kind === 'regression') return (logits) => at(logits, index);
  return (logits) => {
    const own = at(logits, index);
    const rivals = kind === 'multi_label_classification' ? [own, 0] : logits;
    return 1 / sum(rivals.map((logit) => Math.exp(logit - own)));
  };
}

async function hashOf(folder: string): Promise<string> {
  const texts = textFiles.filter((file) => existsSync(join(folder, file)));
  return (await hashFiles(folder, [...texts, ...(await weightFiles(folder))])).slice(0, 12);
}

const repliesIn = ({
  completion,
  turns = [{ response: completion }],
}: RewardModelInput): ChatMessage[] =>
  turns.flatMap(({ response, observation }) => [
    { role: 'assistant', content: response },
    ...(observation === undefined ? [] : [{ role: 'user', content: observation }]),
  ]);

/**
 * Loads a Hugging Face `…ForSequenceClassification` model as a reward, on the active backend. It reads
 * the prompt and the response through its own tokenizer and chat template. The score is the logit at
 * the last token that is not padding. Of a text that is too long for it, it reads the end.
 *
 * @example
 * ```ts
 * const reward = await loadRewardModel('Skywork/Skywork-Reward-V2-Qwen3-0.6B');
 * console.log(await reward.score({ prompt: 'Name a colour.', completion: 'Blue.' }));
 * reward.dispose();
 * ```
 */
export async function loadRewardModel(
  model: string,
  options: RewardModelOptions = {},
): Promise<RewardModel> {
  parse("loadRewardModel's model", z.string().min(1), model);
  const { label, onProgress = () => undefined } = parse('loadRewardModel', optionsSchema, options);
  const { name, folder, isAdapter } = await locateModel(model, onProgress);
  if (isAdapter) {
    throw new PoloptError(
      'UNSUPPORTED_MODEL',
      `${name} has an adapter, and a reward model must be whole. Merge it with PEFT's merge_and_unload, and save the result in a new folder.`,
    );
  }
  const files = await readModelFiles(folder);
  const head = readHead(files);
  const toScore = scoreFrom(name, head, label);
  const tokenizer = new Tokenizer(files);
  const classifier = await Classifier.load(name, files, head.labels.length);
  const hash = await hashOf(folder);
  const maxLength = usableLength(files.architecture);
  let [hasCut, disposed] = [false, false];

  const opening = (prompt: Prompt): number[] =>
    tokenizer.encodeExchange(prompt, repliesIn({ prompt, completion: '' }));

  function textOf(input: RewardModelInput): Text {
    const all = tokenizer.encodeExchange(input.prompt, repliesIn(input));
    if (all.length > maxLength && !hasCut) {
      hasCut = true;
      onProgress(
        `warning: the reward model ${name} takes ${maxLength} tokens, and reads only the end of a longer text.`,
      );
    }
    const kept = all.slice(-maxLength);
    // No token sees a later one, so those after the one that is scored need not be run.
    const tokens = kept.slice(
      0,
      1 +
        Math.max(
          0,
          kept.findLastIndex((id) => id !== head.pad),
        ),
    );
    const start = opening(input.prompt);
    const differs = tokens.findIndex((id, i) => id !== start[i]);
    return { tokens, shared: differs < 0 ? tokens.length : differs };
  }

  async function scoreBatch(inputs: readonly RewardModelInput[]): Promise<number[]> {
    if (disposed)
      throw new PoloptError('INVALID_STATE', 'This reward model is disposed. Load another one.');
    const texts = inputs.map(textOf);
    if (
      texts.some(
        ({ tokens }) => tokens.length === 0 || largest(tokens) >= files.architecture.vocabularySize,
      )
    ) {
      throw new PoloptError(
        'INVALID_DATA',
        `The tokenizer of ${name} gave no token for a text, or one that the model lacks. Check that it is the model's own.`,
      );
    }
    return (await classifier.logits(texts)).map(toScore);
  }

  return {
    name: basename(name),
    fingerprint: `files of the hash ${hash}${label === undefined ? '' : `, with the label ${label}`}`,
    batchSize: 64,
    concurrency: 1,
    scoreBatch,
    score: async (input) => at(await scoreBatch([input]), 0),
    check({ prompt }) {
      try {
        const { length } = opening(prompt);
        return length < maxLength
          ? undefined
          : `it has ${length} tokens, and the reward model takes ${maxLength} with the response. Shorten it`;
      } catch (error) {
        if (error instanceof PoloptError) return error.message.replace(/\.$/, '');
        throw error;
      }
    },
    dispose() {
      disposed = true;
      classifier.dispose();
    },
  };
}
