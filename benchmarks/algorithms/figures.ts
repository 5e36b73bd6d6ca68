/** The columns of the tables, each read from a run's log. */
import { type Line, meanBetween } from '@polopt/experiments/internal';
import { mean, pairs, range } from 'd3-array';

import { chanceAt } from '../../packages/experiments/testing/gamble.js';

/** A column of a table. `of` gives null for a run that has no value. */
export type Figure = {
  label: string;
  of: (run: { lines: readonly Line[]; trace: readonly number[] }) => number | null;
  format: (value: number) => string;
};

const percent = (digits: number) => (share: number) => `${(100 * share).toFixed(digits)}%`;
const fixed = (digits: number) => (value: number) => value.toFixed(digits);

const valuesOf = (lines: readonly Line[], metric: string): number[] =>
  lines.flatMap((line) => line[metric] ?? []);

/** A metric's mean over the last `share` of a run's sampled tokens. */
const meanOverLast =
  (share: number, metric: string): Figure['of'] =>
  ({ lines }) => {
    const trace = lines.map((line) => ({ x: line.sampled_tokens, value: line[metric] ?? null }));
    const end = trace.at(-1)?.x ?? 0;
    return meanBetween(trace, (1 - share) * end, end);
  };
const last =
  (metric: string): Figure['of'] =>
  ({ lines }) =>
    valuesOf(lines, metric).at(-1) ?? null;

const figure = (label: string, of: Figure['of'], format = percent(0)): Figure => ({
  label,
  of,
  format,
});

export const accuracy = figure('Accuracy', last('eval/accuracy'), percent(1));
export const passAtK = figure('Pass@4', last('eval/pass_at_k'), percent(1));
export const rightShare = figure('Right', meanOverLast(0.25, 'reward'), percent(1));
export const reward = figure('Reward', meanOverLast(0.25, 'reward'), fixed(2));
export const length = figure('Length', meanOverLast(0.1, 'completions/mean_length'), fixed(1));
export const sampled = figure('Thousands of tokens', last('sampled_tokens'), (tokens) =>
  (tokens / 1000).toFixed(0),
);
export const entropy = figure('Entropy', meanOverLast(0.1, 'entropy'), fixed(2));
export const tied = figure('Tied groups', meanOverLast(0.1, 'frac_reward_zero_std'));
export const abstention = figure('Abstains', meanOverLast(0.25, 'abstention_rate'));
export const clipRate = figure('Clip rate', meanOverLast(1, 'clip_ratio/region_mean'), percent(1));
export const rejected = figure('Rejected', meanOverLast(1, 'trust_region/rejected'));
export const harmfulSteps = figure(
  'Steps that do harm',
  ({ trace }) => mean(pairs(trace), ([before, after]) => Number(after < before)) ?? null,
);

/** The best policy under the penalty λ bets where its chance is above λ/(1 + λ). */
export function bestGambler(penalty: number): { reward: number; abstains: number } {
  const worths = range(10).map((digit) => chanceAt(digit) - penalty * (1 - chanceAt(digit)));
  return {
    reward: mean(worths, (worth) => Math.max(worth, 0)) ?? NaN,
    abstains: mean(worths, (worth) => Number(worth < 0)) ?? NaN,
  };
}

/** The sampled tokens at which held-out accuracy first reaches a level, between two evaluations. */
export const tokensToReach = (level: number): Figure => ({
  label: `Thousands of tokens to ${percent(0)(level)}`,
  of: ({ lines }) => {
    const points = lines.flatMap(({ sampled_tokens: x, 'eval/accuracy': y }) =>
      typeof y === 'number' ? { x, y } : [],
    );
    const [below, above] = pairs(points).find(([, { y }]) => y >= level) ?? [];
    if (!below || !above) return null;
    return below.x + ((above.x - below.x) * (level - below.y)) / (above.y - below.y);
  },
  format: (tokens) => (tokens / 1000).toFixed(1),
});
