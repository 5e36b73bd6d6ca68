/** `pnpm bench`: polopt beside PyTorch, TRL and verl. docs/performance.md has the method. */
import { useBackend } from '@polopt/backend';
import { Command } from 'commander';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';

import { checkOnWebGpu } from '../../packages/algorithms/testing/on-webgpu.js';
import { measure, type Measured, type Sides, type Timing } from './measure.js';
import { peersPython } from '../python.js';
import { probes, type Row, rows } from './rows.js';
import { Worker } from './worker.js';

const flags = new Command('bench')
  .option('--rows <IDS...>', `some of: ${rows.map(({ id }) => id).join(' ')}`)
  .option(
    '--gpu',
    "run on WebGPU, beside this machine's own PyTorch, after checking every algorithm",
  )
  .option(
    '--python <PATH>',
    "a Python that has the peers (default: the benchmark's own, or with --gpu python3)",
  )
  .option('--eager', 'leave out torch.compile')
  .option('--alone', 'time polopt only')
  .option('--turns <N>', 'timed turns of each side (default: 7, and 3 on the model)', (text) =>
    z.coerce.number().int().positive().parse(text),
  )
  .option('--out <FILE>', 'where to write the results (default: none, for only some rows or sides)')
  .parse()
  .opts<{
    rows?: string[];
    gpu?: true;
    python?: string;
    eager?: true;
    alone?: true;
    turns?: number;
    out?: string;
  }>();

const here = (name: string): string => join(import.meta.dirname, name);
const threads = String(availableParallelism());
const python =
  flags.python ?? ((flags.gpu ?? flags.alone) ? 'python3' : peersPython(here('requirements.txt')));
const sidesWith = (turns: number): Sides => ({
  turns: flags.turns ?? turns,
  ours: () =>
    new Worker(
      process.execPath,
      ['--expose-gc', here('serve.js'), flags.gpu ? 'webgpu' : 'tensorflow'],
      { TF_NUM_INTRAOP_THREADS: threads },
    ),
  peer: () =>
    new Worker(python, [here('peer.py'), flags.gpu ? 'cuda' : 'cpu'], { OMP_NUM_THREADS: threads }),
});
const offered = (row: Row): readonly string[] => (flags.gpu ? row.gpuVariants : row.variants) ?? [];
const unknown = flags.rows?.find(
  (id) => !rows.some((row) => row.id === id && offered(row).length > 0),
);
if (unknown !== undefined)
  throw new Error(`There is no row "${unknown}" ${flags.gpu ? 'with' : 'without'} --gpu.`);
const variantsOf = (row: Row): string[] =>
  offered(row).filter((variant) => !flags.alone && !(flags.eager && variant.endsWith('compiled')));

const figure = (value: number): number => Number(value.toPrecision(3));
const line = ({ variant, ms, fastestMs, slowestMs, megabytes }: Timing): string =>
  `  ${variant.padEnd(22)}${figure(ms)} ms (${figure(fastestMs)} to ${figure(slowestMs)}), ${Math.round(megabytes)} MB${flags.gpu ? ' on the host' : ''}`;

/** Billions of operations or bytes a second, on each side. */
async function rateOf(
  probe: Row,
): Promise<{ ours: number; peer: number | null } & Pick<Measured, 'peers'> & { device: string }> {
  const { ours, peers } = await measure(probe, variantsOf(probe), sidesWith(7));
  const rate = ({ ms }: Timing): number =>
    figure((probe.floor.flops ?? probe.floor.bytes ?? 0) / ms / 1e6);
  return { ours: rate(ours), peer: peers[0] ? rate(peers[0]) : null, peers, device: ours.device };
}

if (flags.gpu) {
  const { device } = await useBackend('webgpu');
  const { count, worst } = await checkOnWebGpu([1, 2, 3]);
  console.log(
    `All ${count} algorithms agree with the cpu backend within ${figure(worst)}, on ${device}.`,
  );
}
const [matrix, memory] = [await rateOf(probes[0] as Row), await rateOf(probes[1] as Row)];
const machine = {
  processor: cpus()[0]?.model,
  threads: Number(threads),
  ours: matrix.device,
  peer: matrix.peers[0]?.device,
  matrixGflops: { ours: matrix.ours, peer: matrix.peer },
  memoryGbPerSecond: { ours: memory.ours, peer: memory.peer },
};
console.log(machine);

const results = [];
for (const row of rows.filter(
  (each) => offered(each).length > 0 && (flags.rows?.includes(each.id) ?? true),
)) {
  const { ours, peers, failed } = await measure(
    row,
    variantsOf(row),
    sidesWith(row.inputs ? 7 : 3),
  );
  const [best] = peers.toSorted((a, b) => a.ms - b.ms);
  const { flops = 0, bytes = 0 } = row.floor;
  const floorMs =
    Math.max(
      flops / Math.max(matrix.ours, matrix.peer ?? 0),
      bytes / Math.max(memory.ours, memory.peer ?? 0),
    ) / 1e6;
  const ratio = best ? figure(best.ms / ours.ms) : null;
  const verdict =
    ratio === null
      ? ''
      : `${ratio}× ${best?.variant ?? ''} on ${best?.device ?? ''}, which ${ratio >= row.reach ? 'meets' : 'MISSES'} ${row.reach}×; `;
  console.log(
    `\n${row.id}: ${verdict}${figure(ours.ms / floorMs)} times the floor of ${figure(floorMs)} ms`,
  );
  if (best && row.memoryShare && !flags.gpu) {
    const share = figure(ours.megabytes / best.megabytes);
    console.log(
      `  memory: ${share} of the peer's, which ${share <= row.memoryShare ? 'meets' : 'MISSES'} ${row.memoryShare}`,
    );
  }
  for (const timing of [ours, ...peers]) console.log(line(timing));
  for (const [variant, error] of Object.entries(failed))
    console.log(`  ${variant} FAILED: ${error}`);

  const tenfold =
    row.inputs && !flags.gpu && !flags.alone
      ? (await measure(row, [], sidesWith(row.floor.flops ? 1 : 3), 10)).ours
      : undefined;
  if (tenfold) console.log(line({ ...tenfold, variant: 'polopt, 10× the rows' }));
  results.push({
    id: row.id,
    oursMs: ours.ms,
    peerMs: best?.ms ?? null,
    ratio,
    reach: row.reach,
    floorMs,
    ours,
    peers,
    failed,
    tenfold,
  });
}

const isWhole = !(flags.rows ?? flags.turns ?? flags.eager ?? flags.alone);
const out =
  flags.out ??
  (flags.gpu ? 'speed-gpu.json' : isWhole ? 'benchmarks/results/speed.json' : undefined);
if (out) {
  mkdirSync(dirname(out), { recursive: true });
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toPrecision(4)) : value;
  writeFileSync(out, `${JSON.stringify({ machine, rows: results }, rounded, 2)}\n`);
  console.log(`\nWrote ${out}.`);
}
// Dawn keeps the process alive.
process.exit();
