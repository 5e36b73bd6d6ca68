/** Refuses a model that certainly cannot fit, since running out of memory can end the process. */
import { PoloptError } from '@polopt/core';
import { deviceMemory } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { readFileSync } from 'node:fs';

type Capacity = { readonly bytes: number; readonly where: string; readonly fix?: string };

/** The first number after `label` in one of Linux's files, or Infinity. */
const figure = (file: string, label: string): number =>
  Number(new RegExp(`^${label}\\s+(\\d+)`, 'm').exec(readFileSync(file, 'utf8'))?.[1] ?? Infinity);

/** Other systems add swap as they need it, so nothing is certain there. */
function ofHost(): Capacity[] {
  if (process.platform !== 'linux') return [];
  const swap = 1024 * figure('/proc/meminfo', 'SwapTotal:');
  const mapped = 1024 * figure('/proc/self/status', 'VmSize:');
  return [
    { bytes: 1024 * figure('/proc/meminfo', 'MemTotal:') + swap, where: 'this machine has' },
    {
      bytes: (process.constrainedMemory() || Infinity) + swap,
      where: 'this container may use',
      fix: 'give the container more memory',
    },
    {
      bytes: figure('/proc/self/limits', 'Max address space') - mapped,
      where: '"ulimit -v" leaves',
      fix: 'raise that limit',
    },
  ];
}

/** The lowest of all that is known to limit the model's memory. */
export function leastCapacity(): Capacity {
  const backend = tf.getBackend();
  const isCard =
    backend === 'webgpu' || (tf.backend() as { isUsingGpuDevice?: boolean }).isUsingGpuDevice;
  const all: Capacity[] = [
    { bytes: deviceMemory() ?? Infinity, where: '`deviceMemory` allows' },
    ...(isCard ? [] : ofHost()),
    ...(backend === 'wasm'
      ? [{ bytes: 2 ** 32, where: 'WebAssembly can address', fix: 'use another backend' }]
      : []),
  ];
  return all.reduce((a, b) => (b.bytes < a.bytes ? b : a));
}

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toPrecision(3)} GB`;

/** Throws unless there can be room for `bytes`, which `job` needs. */
export function checkCapacity(job: string, bytes: number, fixes: readonly string[] = []): void {
  const least = leastCapacity();
  if (bytes <= least.bytes) return;
  const others = [...fixes, ...(least.fix ? [least.fix] : [])].map((fix) => `, or ${fix}`);
  throw new PoloptError(
    'OUT_OF_MEMORY',
    `${job} needs at least ${gigabytes(bytes)}, and ${least.where} ${gigabytes(least.bytes)}. Use a smaller model${others.join('')}.`,
  );
}
