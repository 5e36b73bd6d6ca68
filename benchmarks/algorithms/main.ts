/** The standing comparison. It writes its figures to benchmarks/results, and its tables and plots to docs. */
import { useBackend } from '@polopt/backend';
import { Option, program } from 'commander';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

import { runArm, warmUp, workFolder } from './arms.js';
import { publishBounds } from './bounds.js';
import { experiments } from './experiments.js';
import { publish } from './publish.js';

const names = experiments.map(({ name }) => name);
const { only, resume, workers, worker } = program
  .addOption(new Option('--only <NAME...>', 'experiments to run').choices(names).default(names))
  .option('--resume', 'keep the runs that have finished')
  .option('--workers <N>', 'processes, of one thread each', Number, availableParallelism())
  .addOption(new Option('--worker <N>').argParser(Number).hideHelp())
  .parse()
  .opts<{ only: string[]; resume?: boolean; workers: number; worker?: number }>();
const chosen = experiments.filter(({ name }) => only.includes(name));
const arms = chosen.flatMap((experiment) => experiment.arms.map((arm) => ({ experiment, arm })));

const claims = join(workFolder, 'claims');

/** Whether an arm is this worker's. Only one process can make a folder. */
const claim = (arm: number): boolean =>
  mkdirSync(join(claims, String(arm)), { recursive: true }) !== undefined;

async function runWorker(index: number): Promise<void> {
  const child = fork(import.meta.filename, [...process.argv.slice(2), '--worker', String(index)]);
  const [code] = (await once(child, 'exit')) as [number | null];
  if (code !== 0) throw new Error(`Worker ${index} failed. Add --resume to keep what finished.`);
}

// One thread each, so that the figures do not depend on the number of cores.
process.env.TF_NUM_INTRAOP_THREADS = '1';
process.env.TF_NUM_INTEROP_THREADS = '1';
await useBackend('tensorflow');

if (worker === undefined) {
  const stale = resume ? [] : [...only, 'starts'];
  for (const name of stale) rmSync(join(workFolder, name), { recursive: true, force: true });
  rmSync(claims, { recursive: true, force: true });
  mkdirSync(claims, { recursive: true });
  for (const task of new Set(arms.map(({ experiment, arm }) => arm.task ?? experiment.task)))
    await warmUp(task);
  await Promise.all(Array.from({ length: workers }, (_, index) => runWorker(index)));
  for (const experiment of chosen) await publish(experiment);
  await publishBounds();
} else {
  for (const [index, { experiment, arm }] of arms.entries()) {
    if (!claim(index)) continue;
    const { best } = await runArm(experiment, arm);
    console.log(`${experiment.name}: ${arm.name}, at ${JSON.stringify(best)}`);
  }
}
