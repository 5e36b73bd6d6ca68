/** Runs one arm: its search, and then its seeds. */
import { parseRecipe } from '@polopt/algorithms/internal';
import {
  embeddedWorkload,
  type Line,
  readRun,
  runFrom,
  saveStart,
  type Workload,
} from '@polopt/experiments/internal';
import { readSummary } from '@polopt/trainer/internal';
import { mean } from 'd3-array';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { accuracy } from './figures.js';
import { type Arm, type Conditions, type Experiment, protocol } from './protocol.js';
import { climb, type Point } from './search.js';
import { tasks } from './tasks.js';
import { tracing } from './true-reward.js';

/** Where the runs are kept. Git ignores it. */
export const workFolder = '.cache/algorithms';

const startOf = (task: Conditions['task']): string => join(workFolder, 'starts', task);
const workloadOf = (task: Conditions['task']): Workload =>
  embeddedWorkload(0, console.log, tasks[task]);

/** Gives a task the starting weights that all its runs share. */
export async function warmUp(task: Conditions['task']): Promise<void> {
  const workload = workloadOf(task);
  await saveStart(workload, startOf(task));
  workload.policy.dispose();
}

/** A run's folder, its log from step 0 on, and if it was traced its true reward after each step. */
export type Run = { folder: string; lines: readonly Line[]; trace: readonly number[] };

/** An arm's search, and its runs at the best point. */
export type Outcome = Awaited<ReturnType<typeof climb>> & { runs: Run[] };

/** Makes each run of an arm that has not finished before, and reads them all. */
export async function runArm(experiment: Experiment, arm: Arm): Promise<Outcome> {
  const { task, disturbance } = { ...experiment, ...arm };
  const [workload, { policy: spare }] = [workloadOf(task), workloadOf(task)];
  const heldOut = experiment.judge ? undefined : workload.evalData;

  async function run({ rate, option }: Point, seed: number, isReported: boolean): Promise<Run> {
    const name = [rate, option ?? [], 'seed', seed].flat().join('-');
    const out = join(workFolder, experiment.name, arm.name.replace(/[^\w+]+/g, '-'), name);
    const [trace, traceFile] = [[] as number[], `${out}.json`];
    // A disturbance's state is in no checkpoint, so a run that was cut short starts again.
    if (!existsSync(traceFile) || !(await readSummary(out))) {
      rmSync(out, { recursive: true, force: true });
      const { recipe, curriculum } = {
        ...arm,
        ...(option !== undefined && arm.option?.set(option)),
      };
      const calm = {
        ...workload,
        ...(heldOut && { evalPoints: 5 }),
        ...experiment.settings,
        ...arm.settings,
        ...(!isReported && { evalPoints: undefined, passAtK: undefined }),
        data: workload.data.slice(0, experiment.prompts),
        evalData: heldOut?.slice(
          ...(isReported ? [0, protocol.reportedCount] : [protocol.reportedCount]),
        ),
        checkpointEvery: 1000,
        curriculum,
      };
      await runFrom(startOf(task), {
        ...(disturbance?.(calm, { seed, spare }) ?? calm),
        ...(isReported && experiment.traced && { onEvent: tracing(calm, trace) }),
        ...{ algorithm: parseRecipe(recipe), learningRate: rate, seed, out },
      });
      writeFileSync(traceFile, JSON.stringify(trace));
    }
    const lines = (await readRun(out))?.lines ?? [];
    return { folder: out, lines, trace: JSON.parse(readFileSync(traceFile, 'utf8')) as number[] };
  }
  async function runAll(point: Point, isReported: boolean): Promise<Run[]> {
    const runs = [];
    for (const seed of isReported ? protocol.seeds : protocol.searchSeeds)
      runs.push(await run(point, seed, isReported));
    return runs;
  }

  const start = { rate: arm.rate ?? experiment.firstRate, option: arm.option?.first };
  const ladders = { rate: protocol.rates, option: arm.option?.ladder ?? [] };
  const { of } = experiment.judge ?? accuracy;
  const search = arm.rate
    ? { best: { ...start, score: NaN }, trials: [] }
    : await climb(
        start,
        ladders,
        async (point) => mean(await runAll(point, false), (each) => of(each)) ?? 0,
      );
  const runs = await runAll(search.best, true);
  for (const policy of [workload.policy, spare]) policy.dispose();
  return { ...search, runs };
}
