import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';

import { Allowance, Overdue } from './time-limit.js';

test('time in which the thread is blocked is not held against the work', async () => {
  const result = new Allowance(0.3).spendOn(() => setTimeout(1).then(() => setTimeout(1, 'done')));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  await expect(result).resolves.toBe('done');
});

test('calls share one allowance', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const allowance = new Allowance(10);
  const sixSeconds = () => new Promise((resolve) => globalThis.setTimeout(resolve, 6000, 'done'));
  const outcomes = [];
  for (let call = 0; call < 2; call++) {
    const outcome = allowance.spendOn(sixSeconds).catch((error: unknown) => error);
    await vi.advanceTimersByTimeAsync(6000);
    outcomes.push(await outcome);
  }
  expect(outcomes).toEqual(['done', expect.any(Overdue)]);
});
