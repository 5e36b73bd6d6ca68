/** From an experiment's finished runs to its figures, its table and its plots. */
import { descriptions, gatherResults, interval, labelOf } from '@polopt/experiments/internal';
import { sort } from 'd3-array';

import { saveFigures, savePlot, saveTable } from '../results-page.js';
import { type Outcome, runArm } from './arms.js';
import { accuracy, type Figure } from './figures.js';
import type { Experiment } from './protocol.js';
import { tasks } from './tasks.js';

/** A mean over seeds and its interval. One over only the runs that have a value would flatter an arm. */
function cellOf(format: Figure['format'], values: readonly (number | null)[]): string {
  const present = values.filter((value) => value !== null);
  const found = interval(present);
  if (!found) return '–';
  if (present.length < values.length) return `only ${present.length} of ${values.length} runs`;
  const [center, low, high] = [found.mean, found.low ?? NaN, found.high ?? NaN].map(format);
  return low === high ? String(center) : `${center ?? ''} (${low ?? ''} to ${high ?? ''})`;
}

const points = (share: number): string => `${share > 0 ? '+' : ''}${(100 * share).toFixed(1)}`;

/** What the search found along one axis, through its best point. */
function searchAlong(axis: 'rate' | 'option', { best, trials }: Outcome): string {
  const other = axis === 'rate' ? 'option' : 'rate';
  return sort(trials, (trial) => trial[axis])
    .filter((trial) => trial[other] === best[other])
    .map((trial) => {
      const value = axis === 'rate' ? trial.rate.toExponential() : String(trial.option);
      const text = `${value}:&nbsp;${(100 * trial.score).toFixed(0)}`;
      return trial === best ? `**${text}**` : text;
    })
    .join(', ');
}

/** Writes all that the docs show of an experiment. */
export async function publish(experiment: Experiment): Promise<void> {
  const { name, task, settings, arms, plots, figures, judge = accuracy } = experiment;
  const unsearched = arms.every(({ rate }) => rate);
  const outcomes: Outcome[] = [];
  for (const arm of arms) outcomes.push(await runArm(experiment, arm));
  const rows = arms.map((arm, index) => ({ arm, ...(outcomes[index] as Outcome) }));
  const baseline = outcomes[0]?.runs.map(judge.of) ?? [];

  await saveFigures(`algorithms/${name}`, {
    task: tasks[task].summary,
    settings,
    arms: rows.map(({ arm, best, trials, runs }) => ({
      name: arm.name,
      recipe: (best.option !== undefined && arm.option?.set(best.option).recipe) || arm.recipe,
      ...(!unsearched && { best, trials: trials.map((trial) => Object.values(trial).join(' ')) }),
      startingAccuracy: runs[0]?.lines[0]?.['eval/accuracy'],
      steps: runs.map(({ lines }) => lines.at(-1)?.step),
      trainedTokens: runs.map(({ lines }) => lines.at(-1)?.trained_tokens),
      ...Object.fromEntries([judge, ...figures].map(({ label, of }) => [label, runs.map(of)])),
    })),
  });

  type Column = [label: string, cell: (row: (typeof rows)[number], index: number) => string];
  const columnOf = ({ label, of, format }: Figure): Column => [
    label,
    ({ runs }) => cellOf(format, runs.map(of)),
  ];
  const difference: Column = [
    'Difference, in points',
    ({ runs }, index) =>
      cellOf(
        points,
        index === 0
          ? []
          : runs.map((run, seed) => (judge.of(run) ?? NaN) - (baseline[seed] ?? NaN)),
      ),
  ];
  const search: Column = [
    'Search',
    (row) =>
      [
        searchAlong('rate', row) || `fixed at ${row.best.rate.toExponential()}`,
        row.arm.option ? `\`${row.arm.option.name}\` ${searchAlong('option', row)}` : [],
      ]
        .flat()
        .join('<br>'),
  ];
  const columns: Column[] = [
    ['Algorithm', ({ arm }) => arm.name],
    columnOf(judge),
    ...(unsearched ? [] : [difference]),
    ...figures.map(columnOf),
    ...(unsearched ? [] : [search]),
  ];
  await saveTable(name, [
    columns.map(([label]) => label),
    ...rows.map((row, index) => columns.map(([, cell]) => cell(row, index))),
  ]);

  const results = await gatherResults(
    rows.map(({ arm, runs }) => ({ name: arm.name, folders: runs.map(({ folder }) => folder) })),
  );
  for (const measure of plots) {
    await savePlot(`${name}-${measure}`, {
      title: `Task: ${tasks[task].summary}`,
      series: results.arms.map((arm) => ({
        name: arm.name,
        points: arm.curves[measure][settings.tokenBudget ? 'sampledTokens' : 'steps'],
      })),
      xLabel: settings.tokenBudget ? 'Sampled tokens' : 'Steps',
      yLabel: labelOf(results, measure),
      percent: descriptions[measure].share,
    });
  }
}
