/** The true error of the surrogate beside each of TRM's bounds, on policies that can be enumerated. */
import { trustRegionBounds } from '@polopt/algorithms';
import { interval } from '@polopt/experiments/internal';
import { max, min, range } from 'd3-array';

import { enumerate, policyPair } from '../../packages/trust-region/testing/enumerate.js';
import { saveFigures, savePlot, saveTable } from '../results-page.js';
import { protocol } from './protocol.js';

const horizons = range(2, 13);
/** Two tokens, and every logit of the rollout policy moved by up to 0.3. */
const [vocabulary, step] = [2, 0.3];

/** Each bound, and the largest error that any rewards in [0, 1] can give. */
function measure(horizon: number, seed: number): Record<string, number> {
  const [p, q] = policyPair(seed, vocabulary, step, 1);
  const { divergences, judge, worstRewards } = enumerate(p, q, horizon);
  const error = max(worstRewards, (rewards) => Math.abs(judge(rewards).error)) ?? NaN;
  return { error, ...trustRegionBounds(divergences) };
}

/** Writes the figures, two plots, and a table of how many times the true error each bound is. */
export async function publishBounds(): Promise<void> {
  const measured = horizons.map((horizon) => protocol.seeds.map((seed) => measure(horizon, seed)));
  await saveFigures('algorithms/bounds', { vocabulary, step, horizons, measured });

  const bounds = Object.keys(measured[0]?.[0] ?? {}).filter((name) => name !== 'error');
  const fromKl = (name: string): boolean => name.endsWith('Kl');
  const families = { kl: bounds.filter(fromKl), tv: bounds.filter((name) => !fromKl(name)) };
  for (const [family, names] of Object.entries(families)) {
    const series = ['error', ...names].map((name) => ({
      name: name === 'error' ? 'true error' : name,
      points: measured.flatMap((pairs, index) => {
        const found = interval(pairs.map((pair) => pair[name] ?? NaN));
        return found ? [{ x: horizons[index] ?? NaN, ...found }] : [];
      }),
    }));
    const labels = { xLabel: 'Tokens in a response', yLabel: 'Error of the surrogate' };
    await savePlot(`bounds-${family}`, { series, ...labels, log: true });
  }

  const slack = (name: string, pairs: Record<string, number>[] = []): string =>
    (min(pairs, (pair) => (pair[name] ?? NaN) / (pair.error ?? NaN)) ?? NaN).toFixed(1);
  await saveTable('bounds', [
    ['Bound', 'Least multiple of the true error', `The same at ${horizons.at(-1) ?? 0} tokens`],
    ...bounds.map((name) => [
      `\`${name}\``,
      slack(name, measured.flat()),
      slack(name, measured.at(-1)),
    ]),
  ]);
}
