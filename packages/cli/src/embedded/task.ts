/** The embedded task: list the digits that occur, in order and once each, as in `31415=` → `1345`. */
import { uniformStream } from '@polopt/core/internal';
import { exactReward, type Reward } from '@polopt/trainer';

/** Some digits, and the distinct ones among them in order. */
export type Sorting = { prompt: string; answer: string };

const [shortest, longest] = [4, 9];

/** The characters of prompts and answers. */
export const vocabulary = Array.from('0123456789=');

/** The most tokens in a response: the longest answer, an end token and room to overshoot. */
export const maxNewTokens = longest + 3;

/** The most tokens in a prompt and its response. */
export const maxLength = longest + 1 + maxNewTokens;

/** Distinct problems, so that no slice of them shares one with another. */
export function sortingProblems(count: number, seed: number): Sorting[] {
  const next = uniformStream(seed);
  const below = (limit: number): number => Math.floor(next() * limit);
  const problems = new Map<string, Sorting>();
  while (problems.size < count) {
    const digits = Array.from({ length: shortest + below(longest - shortest + 1) }, () =>
      below(10),
    );
    const prompt = `${digits.join('')}=`;
    problems.set(prompt, { prompt, answer: [...new Set(digits)].sort((a, b) => a - b).join('') });
  }
  return [...problems.values()];
}

/** 1 for the right list. A response is well formed if it is digits in rising order, none twice. */
export const sortingReward: Reward = {
  ...exactReward(),
  isWellFormed: ({ completion }) => /^(?=.)0?1?2?3?4?5?6?7?8?9?$/.test(completion),
};
