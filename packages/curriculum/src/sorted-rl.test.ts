import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

import { frozen } from '../testing/index.js';
import { bubbleRatio, sortedRl, type SortedRlGroup, type SortedRlOptions } from './index.js';

/** Runs one load on an engine that gives each request a token per tick. A token is its position. */
function runLoad(options: SortedRlOptions, lengthOf: (prompt: number, response: number) => number) {
  const scheduler = sortedRl(options);
  const batches: SortedRlGroup[][] = [];
  let [state, ticks] = [scheduler.initial, 0];
  do {
    const { requests, state: submitted } = scheduler.submit(frozen(state));
    const pieces = requests.map(({ prompt, response, tokens: { length } }) => ({
      ...{ prompt, response, tokens: [length], logProbs: [-1 - state.updates] },
      finished: length + 1 === lengthOf(prompt, response),
    }));
    const recorded = scheduler.record(frozen(submitted), pieces);
    state = scheduler.schema.parse(JSON.parse(JSON.stringify(recorded.state)));
    ticks++;
    if (!recorded.ready) continue;
    const harvested = scheduler.harvest(frozen(state));
    batches.push(harvested.batch);
    state = harvested.state;
  } while (state.pool.length > 0);
  return { batches, ticks, next: scheduler.submit(state).requests[0]!.prompt };
}

test.each([
  ['onPolicy', 2 + 5, [-2, -2, -2, -2]],
  ['partial', 5, [-1, -1, -2, -2]],
] as const)('short responses are trained on first, in the mode %s', (mode, ticks, logProbs) => {
  const run = runLoad({ batchSize: 2, batchesPerLoad: 2, mode }, (prompt) => [5, 2, 4, 1][prompt]!);
  expect(run.batches.map((batch) => batch.map(({ prompt }) => prompt))).toEqual([
    [3, 1],
    [2, 0],
  ]);
  expect(run.ticks).toBe(ticks);
  expect(run.batches[1]![0]!.responses).toMatchObject([{ tokens: [0, 1, 2, 3], logProbs }]);
});

test('each loaded prompt is trained on once, whole, and no staler than its mode allows', () => {
  const small = fc.integer({ min: 1, max: 4 });
  const mode = fc.constantFrom('onPolicy' as const, 'partial' as const);
  const options = fc.record({ batchSize: small, batchesPerLoad: small, groupSize: small, mode });
  const lengths = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 64, maxLength: 64 });
  fc.assert(
    fc.property(options, lengths, (given, all) => {
      const lengthOf = (prompt: number, response: number) => all[4 * prompt + response]!;
      const { batches, next } = runLoad(given, lengthOf);
      const loaded = given.batchSize * given.batchesPerLoad;
      const trained = batches.flat().map(({ prompt }) => prompt);
      expect(trained.toSorted((a, b) => a - b)).toEqual([...Array(loaded).keys()]);
      expect(next).toBe(loaded);
      const stalest = given.mode === 'partial' ? given.batchesPerLoad - 1 : 0;
      batches.forEach((batch, update) => {
        for (const { prompt, responses } of batch) {
          expect(responses).toHaveLength(given.groupSize);
          responses.forEach(({ tokens, versions }, response) => {
            expect(tokens).toEqual([...Array(lengthOf(prompt, response)).keys()]);
            expect(update - Math.min(...versions)).toBeLessThanOrEqual(stalest);
          });
        }
      });
    }),
  );
});

test('for requests that start together, the bubble is 1 − mean length / longest', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 }), (lengths) => {
      const [longest, capacity] = [Math.max(...lengths), lengths.length];
      const intervals = Array.from({ length: longest }, (_, tick) => ({
        running: lengths.filter((length) => length > tick).length,
        duration: 0.5,
      }));
      const mean = lengths.reduce((a, b) => a + b) / capacity;
      expect(bubbleRatio(intervals, { capacity })).toBeCloseTo(1 - mean / longest, 12);
    }),
  );
  expect(bubbleRatio([], { capacity: 2 })).toBe(0);
});

test('misuse is refused', () => {
  const scheduler = sortedRl({ batchSize: 2 });
  const { state } = scheduler.submit(scheduler.initial);
  const piece = { prompt: 0, response: 0, tokens: [1], logProbs: [0], finished: true };
  expect(() => scheduler.harvest(state)).toThrow('no batch has finished');
  expect(() => scheduler.record(state, [piece, piece])).toThrow('not in progress');
  expect(() => scheduler.record(state, [{ ...piece, prompt: 8 }])).toThrow('not in progress');
  expect(() => scheduler.record(state, [{ ...piece, logProbs: [] }])).toThrow('per token');
  expect(() => bubbleRatio([{ running: 3, duration: 1 }], { capacity: 2 })).toThrow('running');
});

test('a stored state of version 1 opens whole, and a later one is refused', () => {
  const text = readFileSync(new URL('../fixtures/sorted-rl-v1.json', import.meta.url), 'utf8');
  const [stored, scheduler] = [JSON.parse(text), sortedRl({ batchSize: 1, mode: 'partial' })];
  const { requests, state } = scheduler.submit(scheduler.schema.parse(stored));
  expect(state).toEqual(stored);
  expect(requests).toEqual([{ prompt: 0, response: 0, tokens: [7] }]);
  expect(() => scheduler.schema.parse({ ...stored, version: 2 })).toThrow('upgrade polopt');
});
