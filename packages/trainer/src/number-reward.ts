import { show } from '@polopt/core/internal';

import type { Reward } from './rewards.js';
import { markedAnswer, plainNumber, withAsciiDigits } from './written-number.js';

// A minus is a sign only where it cannot be a subtraction or a hyphen. Chinese has no space before it.
const sign = String.raw`(?:(?<![\p{Cased}\d)])-)?`;
const digits = String.raw`(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\p{L}\d.])\.\d+`;
const numberPattern = new RegExp(
  String.raw`(${sign})\p{Sc}?((?:${digits})(?:e[-+]?\d+)?)(?:/(\d+))?`,
  'giu',
);

/** The ways that a text points at its final answer. */
const marker = /####|\\boxed\{|\bfinal answer\b|\banswer(?: is\b|:)|^A:/gim;

function numbersIn(text: string): number[] {
  return Array.from(
    text.matchAll(numberPattern),
    ([, minus, magnitude = '', denominator = '1']) => {
      const value = Number(magnitude.replaceAll(',', '')) / Number(denominator);
      return minus ? -value : value;
    },
  );
}

/** The number after a text's last answer marker, or else all its numbers. */
function candidatesIn(written: string): number[] {
  const text = withAsciiDigits(written)
    .replaceAll('{,}', ',')
    .replace(/\\d?frac\{(\d+)\}\{(\d+)\}/g, '$1/$2');
  const [, ...marked] = text.split(marker);
  // In "the answer is 3 + 4 = 7" the answer follows the equals sign.
  const line = marked.at(-1)?.trimStart().split('\n')[0]?.split('=').at(-1);
  const [first] = numbersIn(line ?? '');
  return first === undefined ? numbersIn(text) : [first];
}

const finalNumber = (completion: string): number | undefined => candidatesIn(completion).at(-1);

/** The numbers that an example's answer could mean. It can be used if there is just one. */
function meaningsOf(answer: unknown): number[] {
  if (typeof answer === 'number') return [answer];
  if (typeof answer !== 'string') return [];
  const plain = plainNumber(markedAnswer(answer) ?? answer);
  if (plain !== undefined) return [Number(plain)];
  const numbers = [...new Set(candidatesIn(answer))];
  // Accountants write a loss in brackets, or with the minus behind it.
  const mayBeLoss = /^(\([\p{Sc}\d.,]+\)|[\p{Sc}\d.,]+-)$/u.test(answer.trim());
  return mayBeLoss ? numbers.flatMap((number) => [number, -number]) : numbers;
}

/**
 * 1 if the response's final number is the `answer`'s, and otherwise 0.
 *
 * The final number is the one after `####`, `\boxed{`, "answer is", "Answer:" or "A:", or else the
 * last in the text. `1,000`, `$18`, `18.0` and `3/4` are read as English writes them.
 */
export const numberReward = (): Reward => ({
  name: 'number',
  score: ({ completion, answer }) => {
    const [given, right] = [finalNumber(completion) ?? NaN, meaningsOf(answer).at(-1) ?? NaN];
    // Room for a fraction written out in decimals, but none between whole numbers.
    return Number.isInteger(right) ? given === right : Math.abs(given / right - 1) <= 1e-6;
  },
  isWellFormed: ({ completion }) => finalNumber(completion) !== undefined,
  answerOf: ({ completion }) => finalNumber(completion)?.toString() ?? null,
  check: ({ answer }) => {
    const [first, second] = meaningsOf(answer);
    if (first === undefined || !Number.isFinite(first)) {
      return `its answer ${show(answer)} holds no number. Use --reward exact, or name the right column with --answer-column`;
    }
    if (second === undefined) return undefined;
    return `its answer ${show(answer)} could mean ${first} or ${second}. Write one number, or end it with #### and the number`;
  },
});
