import { reinforce } from '@polopt/core/testing';
import { setImmediate } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';

import { scratch, tablePolicy, untimed } from '../../testing/index.js';
import {
  batchReward,
  type RewardFunction,
  type RewardInput,
  train,
  type TrainOptions,
} from '../index.js';
import { nameRewards } from './rewards.js';
import { judge } from './verdicts.js';

const inputsOf = (count: number) =>
  Array.from({ length: count }, (_, i) => {
    const example = { prompt: `Why ${i}?` };
    return { ...example, completion: String(i), tokens: [], truncated: false, example };
  });
const scoresOf = async (reward: object, count: number, timeout = 5, unscored?: boolean[]) =>
  (await judge(nameRewards(reward), inputsOf(count), timeout, unscored)).map(
    ({ reward }) => reward,
  );
const asNumber = ({ completion }: RewardInput) => Number(completion);

const digits = () =>
  [0, 1, 2, 3].map((i) => ({ prompt: `${i}`, answer: `${i}`, notes: { seen: [i] } }));
const isRight = ({ completion, answer }: RewardInput) => completion === answer;
async function run(options: Partial<TrainOptions>) {
  const policy = tablePolicy();
  onTestFinished(() => policy.dispose());
  const { out = scratch() } = options;
  const settings = { steps: 3, promptsPerStep: 2, groupSize: 4, maxNewTokens: 1, learningRate: 1 };
  await train({ policy, algorithm: reinforce, data: digits(), out, ...settings, ...options });
  return out;
}

afterEach(() => void vi.useRealTimers());

describe('a reward of batches', () => {
  test('gets all that is to be scored, in pieces of batchSize', async () => {
    const scoreBatch = vi.fn((inputs: readonly RewardInput[]) => inputs.map(asNumber));
    expect(await scoresOf({ scoreBatch }, 4, 5, [false, true])).toEqual([0, null, 2, 3]);
    expect(await scoresOf({ scoreBatch, batchSize: 2 }, 3)).toEqual([0, 1, 2]);
    expect(await scoresOf({ scoreBatch }, 1, 5, [true])).toEqual([null]);
    expect(scoreBatch.mock.calls.map(([{ length }]) => length)).toEqual([3, 2, 1]);
    expect(await batchReward({ scoreBatch }).score(inputsOf(8)[7]!)).toBe(7);
  });

  test('trains as its function of one response does, with a call for each step', async () => {
    const scoreBatch = vi.fn((inputs: readonly RewardInput[]) => inputs.map(isRight));
    const batched = await run({ rewards: batchReward({ name: 'isRight', scoreBatch }) });
    expect(untimed(batched)).toEqual(untimed(await run({ rewards: isRight })));
    expect(scoreBatch.mock.calls.map(([{ length }]) => length)).toEqual([8, 8, 8]);
  });

  test.each([
    [
      { scoreBatch: () => [1, 2] },
      'returned [1, 2], for a batch of 3 that starts with the prompt "Why 0?"',
    ],
    [{ scoreBatch: () => 1 }, 'It must return a list of 3'],
    [
      { scoreBatch: () => [1, NaN, 0] },
      'returned NaN, for the prompt "Why 1?" and the response "1"',
    ],
    [{ score: asNumber, batchSize: 2 }, '"batchSize" has no effect'],
    [{ name: 'nothing' }, 'an object with a "score" or "scoreBatch" function'],
    [{ score: asNumber, concurrency: 0 }, '"concurrency" is 0'],
  ])('is told its mistake %#', async (reward, message) => {
    await expect(scoresOf(reward, 3)).rejects.toThrow(message);
  });
});

describe('concurrency', () => {
  test('holds through a run that samples ahead and evaluates meanwhile', async () => {
    let [now, most] = [0, 0];
    const score = async (input: RewardInput) => {
      most = Math.max(most, ++now);
      await setImmediate();
      now--;
      return isRight(input);
    };
    const policy = tablePolicy();
    onTestFinished(() => policy.dispose());
    policy.sampler = () =>
      Promise.resolve({ sample: policy.sample.bind(policy), dispose: vi.fn() });
    const options = { policy, maxStaleness: 2, steps: 6, evalData: digits(), evalPoints: 6 };
    await run({ ...options, rewards: { score, concurrency: 3 } });
    expect(most).toBe(3);
  });

  test('is shared by responses that are judged at the same time', async () => {
    const score = vi.fn(() => setImmediate(1));
    const rewards = nameRewards({ score, concurrency: 2 });
    const sizes = setImmediate().then(() => score.mock.calls.length);
    await Promise.all([judge(rewards, inputsOf(2), 5), judge(rewards, inputsOf(2), 5)]);
    expect([await sizes, score.mock.calls.length]).toEqual([2, 4]);
  });

  test('time in the queue is not held against a call', async () => {
    vi.useFakeTimers();
    const score = () => new Promise((resolve) => setTimeout(resolve, 800, 1));
    const scores = scoresOf({ score, concurrency: 1 }, 5, 1);
    await vi.advanceTimersByTimeAsync(4000);
    expect(await scores).toEqual([1, 1, 1, 1, 1]);
  });

  test('a failure drops the calls that wait, and aborts those under way', async () => {
    const signals: AbortSignal[] = [];
    const reward = batchReward({
      batchSize: 1,
      concurrency: 2,
      scoreBatch: (_, { signal }) =>
        new Promise((resolve, reject) => {
          signal.addEventListener('abort', () => resolve([0]));
          if (signals.push(signal) === 2) reject(new Error('Down'));
        }),
    });
    await expect(scoresOf(reward, 9)).rejects.toThrow('threw "Down", for the prompt "Why 1?"');
    await setImmediate();
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  });
});

describe('retries', () => {
  test('follow a throw of any kind and a call that hangs', async () => {
    const score = vi
      .fn()
      .mockRejectedValueOnce(new TypeError('No'))
      .mockRejectedValueOnce(undefined)
      .mockReturnValueOnce(new Promise(() => undefined))
      .mockReturnValue(0.5);
    expect(await scoresOf({ score, retries: 3, retryDelay: 0 }, 1, 0.05)).toEqual([0.5]);
  });

  test('pause twice as long each time', async () => {
    vi.useFakeTimers();
    const random = vi.spyOn(Math, 'random').mockReturnValue(0);
    onTestFinished(() => random.mockRestore());
    const times: number[] = [];
    const score = () => (times.push(Date.now()) < 4 ? Promise.reject(new Error('Busy')) : 1);
    const scores = scoresOf({ score, retries: 3, retryDelay: 2 }, 1);
    while (times.length < 4)
      await Promise.all([vi.advanceTimersToNextTimerAsync(), setImmediate()]);
    expect(await scores).toEqual([1]);
    expect(times.map((time) => time - times[0]!)).toEqual([0, 2000, 6000, 14_000]);
  });

  test.each<[object, number, string]>([
    [{}, 3, 'threw "Busy" on try 3, for'],
    [{ retryable: false }, 1, 'threw "Busy", for'],
    [{ retryAfter: 3600 }, 1, 'threw "Busy", for'],
  ])('end for an error with %j after %i', async (fields, tries, message) => {
    const score = vi.fn().mockRejectedValue(Object.assign(new Error('Busy'), fields));
    await expect(scoresOf({ score, retries: 2, retryDelay: 0 }, 1)).rejects.toThrow(message);
    expect(score).toHaveBeenCalledTimes(tries);
  });
});

test('a run resumes only under the same fingerprint', async () => {
  const out = await run({ rewards: { score: isRight, fingerprint: 'one', concurrency: 1 } });
  const resume = (fingerprint: string) =>
    run({ out, resume: true, steps: 4, rewards: { score: isRight, fingerprint } });
  await expect(resume('two')).rejects.toThrow('fingerprint was "one" and is now "two"');
  await resume('one');
  expect(untimed(out)).toHaveLength(4);
});

test('neither a reward nor an environment can change the data', async () => {
  const spoil = (example: any) => {
    example.answer = 'spoilt';
    example.notes.seen.push(9);
  };
  const policy = { ...tablePolicy(), encodeTurn: () => [] };
  onTestFinished(() => policy.dispose());
  const [data, seen] = [digits(), new Set()];
  const vandal = {
    check(example: object) {
      spoil(example);
      return undefined;
    },
    score: (input: RewardInput) => ([input, input.example].forEach(spoil), 0),
  };
  const witness = ({ prompt, answer, notes, example }: RewardInput) => {
    seen.add(answer === prompt && example.answer === prompt && (notes as any).seen.length === 1);
    return 0;
  };
  const environment = { step: ({ example }: { example: object }) => (spoil(example), {}) };
  await run({ policy, data, environment, rewards: [vandal, witness] });
  expect(data).toEqual(digits());
  expect([...seen]).toEqual([true]);
});

test('a column that holds a function, an instance or itself reaches a reward whole', async () => {
  const loop: Record<string, unknown> = {};
  loop.next = loop;
  const columns = { verify: () => true, pattern: /a/, loop };
  const score = vi.fn<RewardFunction>(() => 0);
  await judge(nameRewards(score), [{ ...inputsOf(1)[0]!, ...columns }], 5);
  expect(score.mock.calls[0]![0]).toMatchObject(columns);
});
