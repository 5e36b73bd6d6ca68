import { type EncodedReply, type Policy, PoloptError, type TemplateOptions } from '@polopt/core';
import { parse, shuffledPasses } from '@polopt/core/internal';
import { z } from 'zod';

import { cellAt } from '../prompts/columns.js';
import { type Example, exampleSchema, places } from '../prompts/example.js';
import { lastReply } from '../prompts/messages.js';
import { templateOptionsOf } from './template-options.js';
import { type NamedReward, objectionTo, quote } from '../rewards/rewards.js';

/** An example, and its prompt as token ids. */
export type Problem = {
  readonly example: Example;
  readonly promptTokens: readonly number[];
  /** From the example's columns `chat_template_kwargs` and `tools`. */
  readonly templateOptions?: TemplateOptions;
  /** Whether it has no answer, and a reward would need one. Its responses are left unscored. */
  readonly unanswered?: boolean;
  /** In supervised training, the replies that the data gives, the best first. */
  readonly replies?: readonly EncodedReply[];
  /** The model that it is distilled from. */
  readonly teacher?: Policy;
  /** The same under other prompts, for a step that compares views. */
  readonly views?: readonly Problem[];
};

/** One response to draw. Those of one `group` are compared with each other, and share `groupSeed`. */
export type Attempt = Problem & {
  readonly seed: number;
  readonly group: number;
  readonly groupSeed?: number;
  /** Which of the problem's views it is to. */
  readonly view?: number;
};

/** A policy that refuses a prompt does not know where it came from. */
export function inPlace<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof PoloptError)) throw cause;
    throw new PoloptError(cause.code, `${place}: ${cause.message}`, { cause });
  }
}

/** An example with its prompt as token ids. */
export function encode(policy: Pick<Policy, 'encode'>, example: Example, place: string): Problem {
  const templateOptions = templateOptionsOf(example, place);
  return {
    example,
    templateOptions,
    promptTokens: inPlace(place, () => policy.encode(example.prompt, templateOptions)),
  };
}

/** Checks each example, and gives it to `read` with words for where it stands. */
export function mapExamples<Result>(
  label: string,
  examples: readonly Example[],
  read: (example: Example, place: string) => Result,
): Result[] {
  parse(
    label,
    z.array(z.unknown()).min(1, 'It needs at least one example'),
    examples,
    'INVALID_DATA',
  );
  return examples.map((example, index) => {
    const place = places.get(example) ?? `${label}, example ${index + 1}`;
    parse(place, exampleSchema, example, 'INVALID_DATA');
    return read(example, place);
  });
}

const verlAnswer = 'reward_model.ground_truth';

/** Where the answer may be, for an example that has none. */
function whereToLook(example: Example, place: string): string {
  if ((example.answer ?? '') !== '') return '';
  if (cellAt(place, example, verlAnswer))
    return `. It has the column "${verlAnswer}", where verl keeps the answer`;
  return lastReply(example.prompt)
    ? ". If the assistant's last message is the answer, add `answerFromLastMessage`"
    : '';
}

/** Words for a prompt that leaves the model too little room for a response, or nothing if it fits. */
export const whyTooLong = (
  { maxLength }: Pick<Policy, 'maxLength'>,
  promptTokens: readonly number[],
  maxNewTokens: number,
): string | undefined =>
  promptTokens.length + maxNewTokens > maxLength
    ? `has ${promptTokens.length} tokens, and with ${maxNewTokens} new ones passes the model's limit of ${maxLength}`
    : undefined;

/** Encodes every prompt, and refuses before any work an example that could not be trained on. */
export function toProblems(
  label: string,
  examples: readonly Example[],
  { policy, rewards }: { policy: Policy; rewards: readonly NamedReward[] },
  maxNewTokens: number,
  mayLackAnswers = false,
): Problem[] {
  return mapExamples(label, examples, (example, place) => {
    const refuse = (why: string): never => {
      throw new PoloptError('INVALID_DATA', `${place} (${quote(example)}) ${why}.`);
    };
    const [objection] = rewards.flatMap((reward) => {
      const why = objectionTo(example, reward, place);
      return why === undefined ? [] : `cannot be scored by the reward "${reward.name}": ${why}`;
    });
    if (objection && !(mayLackAnswers && (example.answer ?? '') === '')) {
      refuse(objection + whereToLook(example, place));
    }
    const problem = encode(policy, example, place);
    const { promptTokens } = problem;
    if (promptTokens.length === 0) refuse('has no token that the model knows');
    const excess = whyTooLong(policy, promptTokens, maxNewTokens);
    if (excess) refuse(`${excess}. Shorten it, or lower \`maxNewTokens\``);
    return { ...problem, ...(objection && { unanswered: true }) };
  });
}

/** The warning for tools that the model never gets to see. */
export function adviseOnTools(
  policy: Pick<Policy, 'encode'>,
  problems: readonly Problem[],
): string[] {
  const first = problems.find(({ templateOptions }) => templateOptions?.tools);
  if (!first) return [];
  const { tools, ...others } = first.templateOptions ?? {};
  if (policy.encode(first.example.prompt, others).join() !== first.promptTokens.join()) return [];
  return [
    `The data has "tools", and they do not reach the model. Describe them in a message, or use a model whose chat template takes tools.`,
  ];
}

/** The problem at any position of an endless sequence of passes, each in a new order. */
export function problemStream(problems: readonly Problem[], seed: number): (at: number) => Problem {
  const indexAt = shuffledPasses(problems.length, seed);
  return (position) => problems[indexAt(position)] as Problem;
}
