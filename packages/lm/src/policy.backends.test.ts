/** A software GPU is slow, so these are few. Between them they run every operation of the policy. */
import { expectClose, expectNoLeak } from '@polopt/core/testing';
import { describe, expect, test } from 'vitest';

import {
  expectCacheToMatchFullPass,
  expectRecordedGradients,
  expectRecordedScores,
} from '../testing/agreement.js';
import { batchOf, recorded, rows, scratch, trainOnce, fixture } from '../testing/index.js';
import { loadPolicy } from './load.js';

describe.each([
  ['gpt2', 'full'],
  ['qwen3', 'lora'],
] as const)('%s, %s', (name, tuning) => {
  test("scores match PyTorch's", () => expectRecordedScores(name, tuning));
  test("gradients match PyTorch's", () => expectRecordedGradients(name, tuning));
});

test('cached decoding equals the full pass', () => expectCacheToMatchFullPass('llama3'));

test('training resumes exactly, and leaves no tensor behind', async () => {
  const [batch, folder] = [batchOf(rows), scratch()];
  const gradNorm = await (await recorded('llama3', 'lora')).get('likelihoodGradNorm')!.read();
  await expectNoLeak(async () => {
    const policy = await loadPolicy(fixture('llama3'), { adapter: fixture('llama3', 'adapter') });
    const first = await trainOnce(policy, batch);
    await expectClose(first.gradNorm, gradNorm, 1e-4);
    await policy.save(folder);
    const second = await trainOnce(policy, batch);
    expect(second.loss).toBeLessThan(first.loss);
    await policy.load(folder);
    expect(await trainOnce(policy, batch)).toEqual(second);
    policy.dispose();
  });
});
