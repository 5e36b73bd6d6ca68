import { show } from '@polopt/core/internal';

import type { Reward } from './rewards.js';

// A minus is a sign only where it cannot be a subtraction or a hyphen.
const sign = String.raw`(?:(?<![\p{L}\d)])-)?`;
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

/** The first number after a text's last answer marker, or else its last number. */
export function finalNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string') return undefined;
  const text = value
    .normalize('NFKC')
    .replaceAll('−', '-')
    .replaceAll('{,}', ',')
    .replace(/\\d?frac\{(\d+)\}\{(\d+)\}/g, '$1/$2');
  const [, ...marked] = text.split(marker);
  // In "the answer is 3 + 4 = 7" the answer follows the equals sign.
  const line = marked.at(-1)?.trimStart().split('\n')[0]?.split('=').at(-1);
  return numbersIn(line ?? '')[0] ?? numbersIn(text).at(-1);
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
    const [given, right] = [finalNumber(completion) ?? NaN, finalNumber(answer) ?? NaN];
    // Room for a fraction written out in decimals, but none between whole numbers.
    return Number.isInteger(right) ? given === right : Math.abs(given / right - 1) <= 1e-6;
  },
  isWellFormed: ({ completion }) => finalNumber(completion) !== undefined,
  check: ({ answer }) =>
    finalNumber(answer) === undefined
      ? `its answer ${show(answer)} holds no number. Use --reward exact, or name the right column with --answer-column`
      : undefined,
});
