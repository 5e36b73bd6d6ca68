import { expectRefusal, portably } from '@polopt/core/testing';
import { expect, onTestFinished, test } from 'vitest';

import { batchOf, load, logitsOf, scratch, trainOnce } from '../testing/index.js';
import { createBrowserPolicy } from './browser.js';
import { createDecoder, createPolicy } from './create.js';
import type { CreatePolicyOptions } from './untrained.js';

const options = { vocabulary: 'abc =1'.split(''), layers: 2, width: 16, heads: 2, maxLength: 16 };

function create(seed: number, change: Partial<CreatePolicyOptions> = {}) {
  const policy = createDecoder({ ...options, seed, ...change });
  onTestFinished(() => policy.dispose());
  return policy;
}

test('ids are places in the vocabulary, and the end id follows them', () => {
  const policy = create(0);
  expect(policy.encode('ca =1')).toEqual([2, 0, 3, 4, 5]);
  expect(policy.endTokens).toEqual([6]);
  expect(policy.decode([2, 0, 3, 4, 5, 6])).toBe('ca =1');
});

test('words lie between spaces, and an unknown one is never split into known ones', async () => {
  const policy = create(0, { unit: 'word', vocabulary: ['a', 'cat', '##s', 'sat', '.'] });
  const folder = scratch();
  await policy.exportModel(folder);
  for (const each of [policy, await load(folder)]) {
    expect(each.encode(' a  cat\nsat .')).toEqual([0, 1, 3, 4]);
    expect(each.encode('cats acat Cat ##s')).toEqual([6, 6, 6, 2]);
    expect(each.decode([0, 6, 3, 4, 5])).toBe('a <|unknown|> sat .');
    for (const prompt of ['a cat', 'a dog'])
      expect(each.encodeReply(prompt, 'sat .').tokens).toEqual([3, 4, 5]);
  }
});

test('the policy for browsers samples what the one for Node does', async () => {
  const inBrowser = createBrowserPolicy({ ...options, seed: 3 });
  onTestFinished(() => inBrowser.dispose());
  const [requests, settings] = [[{ prompt: [0, 1], seed: 0 }], { maxNewTokens: 8, temperature: 1 }];
  expect(await inBrowser.sample(requests, settings)).toEqual(
    await create(3).sample(requests, settings),
  );
});

test('the seed decides the weights', async () => {
  const [a, again, b] = await Promise.all([1, 1, 2].map((seed) => logitsOf(create(seed), [0, 1])));
  expect(again).toEqual(a);
  expect(b).not.toEqual(a);
});

test('it learns to reverse two letters, and so does its export', async () => {
  const policy = create(0);
  const words = ['ab', 'ba', 'ac', 'ca', 'bc', 'cb'];
  const reversed = words.map((word) => word.charAt(1) + word.charAt(0));
  const rows = words.map((word, i) => ({
    prompt: policy.encode(`${word}=`),
    response: [...policy.encode(reversed[i]!), 6],
  }));
  const batch = batchOf(rows);
  for (let step = 0; step < 60; step++) await trainOnce(policy, batch);

  const folder = scratch();
  await policy.exportModel(folder);
  for (const each of [policy, await load(folder)]) {
    const requests = words.map((word) => ({ prompt: each.encode(`${word}=`), seed: 0 }));
    const completions = await each.sample(requests, { maxNewTokens: 5, temperature: 0 });
    expect(completions.map(({ tokens }) => each.decode(tokens))).toEqual(reversed);
  }
});

test.each([
  [{ vocabulary: ['ab'] }, 'INVALID_OPTION', 'one character'],
  [{ vocabulary: ['a', 'a'] }, 'INVALID_OPTION', 'twice'],
  [{ unit: 'word', vocabulary: ['a b'] }, 'INVALID_OPTION', 'without spaces'],
  [{ unit: 'word', vocabulary: [''] }, 'INVALID_OPTION', 'a word of 1 to 100'],
  [{ unit: 'word', vocabulary: ['a<|end|>'] }, 'INVALID_OPTION', '<|end|>'],
  [{ heads: 3 }, 'INVALID_MODEL', '3 heads'],
] as const)('refuses %j', (change, code, message) =>
  expectRefusal(() => createPolicy({ ...options, ...change }), code, message),
);

test('a sequence whose portable attention would pass 2 GB is refused, whatever the model allows', () =>
  portably(async () => {
    const policy = createPolicy({ ...options, heads: 8, maxLength: 32_768 });
    expect(8 * policy.maxLength ** 2 * 4).toBe(2 * 1024 ** 3);
    const requests = [{ prompt: Array<number>(20_000).fill(1), seed: 0 }];
    await expect(policy.sample(requests, { maxNewTokens: 1, temperature: 0 })).rejects.toThrow(
      'may have 8192',
    );
    policy.dispose();
  }));
