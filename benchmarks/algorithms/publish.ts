/** From an experiment's finished runs to its figures, its table and its plots. */
import { columnLabel, descriptions, gatherResults, labelOf, summaryOf } from '@polopt/cli/internal';

import { saveFigures, savePlot, saveTable } from '../results-page.js';
import { folderOf, readSearch } from './arms.js';
import { type Experiment, protocol } from './experiments.js';
import { tasks } from './tasks.js';

/** Writes all that the docs show of an experiment. */
export async function publish(experiment: Experiment): Promise<void> {
  const { name, task, settings, arms, columns, plots } = experiment;
  const searches = await Promise.all(arms.map((arm) => readSearch(experiment, arm)));
  const rateOf = (index: number): number => searches[index]?.learningRate ?? NaN;
  const results = await gatherResults(
    arms.map((arm, index) => ({
      name: arm.name,
      folders: protocol.seeds.map((seed) => folderOf(experiment, arm, rateOf(index), seed)),
    })),
  );

  await saveFigures(`algorithms/${name}`, {
    task: tasks[task].summary,
    settings,
    arms: results.arms.map(({ runs, curves }, index) => ({
      ...arms[index],
      ...searches[index],
      startingAccuracy: curves.accuracy.steps[0]?.mean,
      runs: runs.map(({ status, counted, final, ...cost }) => ({ ...cost, ...final })),
    })),
  });

  const held = new Set(columns.map((measure) => columnLabel(results, measure)));
  const shown = summaryOf(results)
    .flatMap((table) => table.columns)
    .filter(({ label }) => held.has(label) || label.startsWith('Difference'));
  await saveTable(name, [
    ['Algorithm', 'Rate', ...shown.map(({ label }) => label)],
    ...arms.map((arm, row) => [
      arm.name,
      rateOf(row).toExponential(),
      ...shown.map(({ cells }) => {
        const [value = '', range] = cells[row] ?? [];
        return range ? `${value} (${range})` : value;
      }),
    ]),
  ]);

  for (const measure of plots) {
    await savePlot(`${name}-${measure}`, {
      title: `Task: ${tasks[task].summary}`,
      series: results.arms.map((arm) => ({
        name: arm.name,
        points: arm.curves[measure].sampledTokens,
      })),
      xLabel: 'Sampled tokens',
      yLabel: labelOf(results, measure),
      percent: descriptions[measure].share,
    });
  }
}
