/** The plot and the table of the recorded learning curves. */
import { percent } from '@polopt/experiments/internal';
import { mean } from 'd3-array';

import { savePlot, saveTable } from '../results-page.js';

/** One step's metrics, under TRL's names. */
export type Line = Record<string, number | null>;

/** One run, and the held-out accuracy of what it trained. */
export type Curve = { trainer: string; seed: number; accuracy: number; steps: Line[] };

const stretch = 5;

/** Writes the plot of reward at each step, and the table of its means over stretches of steps. */
export async function publish(curves: readonly Curve[]): Promise<void> {
  const nameOf = ({ trainer, seed }: Curve): string => `${trainer}, seed ${seed}`;
  const series = curves.map((curve) => ({
    name: nameOf(curve),
    points: curve.steps.map(({ reward }, i) => ({
      x: i + 1,
      mean: reward ?? NaN,
      low: null,
      high: null,
    })),
  }));
  await savePlot('learning-curve', { series, xLabel: 'Steps', yLabel: 'Reward' });

  const starts = (curves[0]?.steps ?? []).flatMap((_, step) => (step % stretch === 0 ? step : []));
  await saveTable('learning-curve', [
    ['Run', ...starts.map((start) => `Steps ${start + 1}–${start + stretch}`), 'Held-out accuracy'],
    ...curves.map((curve) => [
      nameOf(curve),
      ...starts.map((start) =>
        (mean(curve.steps.slice(start, start + stretch), ({ reward }) => reward) ?? NaN).toFixed(2),
      ),
      percent(curve.accuracy),
    ]),
  ]);
}
