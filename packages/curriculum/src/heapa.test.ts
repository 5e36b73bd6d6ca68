import fc from 'fast-check';
import { expect, test } from 'vitest';

import { frozen, outcome } from '../testing/index.js';
import { heapa, type HeapaCurriculum, type HeapaState } from './index.js';

const range = (length: number) => Array.from({ length }, (_, i) => i);
const rising = (values: number[]) => values.toSorted((a, b) => a - b);
const fresh = (curriculum: HeapaCurriculum, count: number) =>
  curriculum.start({ examples: range(count).map(() => ({})), seed: 0 });

/** A state in which the prompts that no list names are archived. */
function stateOf(scores: (number | null)[], lists: Partial<HeapaState> = {}): HeapaState {
  const { cold = [], low = [], high = [], pending = [] } = lists;
  const archive = range(scores.length).filter(
    (i) => ![cold, low, high, pending].flat().includes(i),
  );
  const counts = { entered: range(scores.length), insertions: scores.length };
  return frozen({ scores, ...counts, lineage: [], cold, low, high, pending, archive, ...lists });
}

/** Twenty prompts, each scoring a twentieth of its index. */
const ladder = stateOf(range(20).map((i) => i / 20));

test('unscored prompts come first, oldest first', () => {
  const state = stateOf([0, 1, null, null, null], { cold: [4, 2, 3], low: [0], high: [1] });
  expect(heapa().choose(state, { count: 2, seed: 0 }).prompts).toEqual([4, 2]);
  expect(heapa().choose(state, { count: 4, seed: 0 }).prompts.slice(0, 3)).toEqual([4, 2, 3]);
});

test.each([
  [0.5, [8, 9, 10, 11]],
  [0.25, [3, 4, 5, 6]],
  // 2.5 rounds to the even 2.
  [0.125, [0, 1, 2, 3]],
])('with %f below the boundary, two prompts are drawn from %j', (lowShare, near) => {
  const draws = range(30).flatMap(
    (seed) => heapa({ lowShare }).choose(ladder, { count: 2, seed }).prompts,
  );
  expect(rising([...new Set(draws)])).toEqual(near);
});

test('mixed mode takes half from the top', () => {
  const { prompts } = heapa({ mode: 'mixed' }).choose(ladder, { count: 5, seed: 0 });
  expect(prompts.slice(0, 2)).toEqual([19, 18]);
  for (const prompt of prompts.slice(2)) expect([7, 8, 9, 10, 11, 12]).toContain(prompt);
});

test('a draw moves at most four prompts across the boundary', () => {
  const state = stateOf(range(21), { high: range(21) });
  expect(heapa().choose(state, { count: 1, seed: 0 }).state.low).toHaveLength(4);
});

test('a score is the latest mean reward, and each cycle uses every prompt once', () => {
  const curriculum = heapa();
  let state = fresh(curriculum, 12);
  for (const cycle of [1, 2, 3]) {
    const used = range(4).flatMap((seed) => {
      const chosen = curriculum.choose(frozen(state), { count: 3, seed });
      const outcomes = chosen.prompts.map((prompt) => outcome(prompt, [prompt, cycle]));
      state = curriculum.observe(frozen(chosen.state), outcomes).state;
      return chosen.prompts;
    });
    expect(rising(used)).toEqual(range(12));
    expect(state.scores).toEqual(range(12).map((prompt) => (prompt + cycle) / 2));
  }
});

test('prompts that await their outcome are handed out again only when there is no other', () => {
  const curriculum = heapa();
  const first = curriculum.choose(fresh(curriculum, 3), { count: 2, seed: 0 });
  const second = curriculum.choose(first.state, { count: 2, seed: 1 });
  expect(rising([...first.prompts, ...second.prompts])).toEqual([0, 1, 2]);
  const third = curriculum.choose(second.state, { count: 5, seed: 2 });
  expect(rising(third.prompts)).toEqual([0, 1, 2]);
  const outcomes = [0, 1, 2, 0].map((prompt) => outcome(prompt, [1]));
  expect(curriculum.observe(third.state, outcomes).state.archive).toEqual([0, 1, 2]);
});

test('a child enters with its parent’s score, adjusted by a clamped difficulty', () => {
  const { prompts, state } = heapa().addChildren(stateOf([0.6, -0.5, 0.9, null]), [
    { parent: 0, difficulty: 1.2 },
    { parent: 1, difficulty: 9 },
    { parent: 2, difficulty: 0 },
    { parent: 0, difficulty: NaN },
    { parent: 3 },
  ]);
  expect(prompts).toEqual([4, 5, 6, 7, 8]);
  expect(state.scores.slice(4)).toEqual([0.5, -0.665, 1, 0.6, null]);
  expect(state.cold).toEqual([8]);
  expect(() => heapa().addChildren(state, [{ parent: 9 }])).toThrow('no such prompt');
});

test('a score below the top of the low side does not enter an empty high side', () => {
  const { state } = heapa().addChildren(stateOf([0.2, 0.8], { low: [1] }), [{ parent: 0 }]);
  expect([state.low, state.high]).toEqual([[1, 2], []]);
});

test('at capacity, a scored prompt evicts the lowest and an unscored one the highest', () => {
  const full = stateOf([0.1, 0.3, 0.5, 0.9, null], { low: [1, 0], high: [2, 3] });
  const after = (parent: number) => {
    const { cold, low, high } = heapa({ capacity: 4 }).addChildren(full, [{ parent }]).state;
    return rising([...cold, ...low, ...high]);
  };
  expect(after(2)).toEqual([1, 2, 3, 5]);
  expect(after(4)).toEqual([0, 1, 2, 5]);
  expect(() => heapa({ capacity: 1 }).check!({ examples: [{}, {}], groupSize: 2 })).toThrow(
    'Raise "capacity"',
  );
});

const refreshed = (scores: (number | null)[], links: number[][], options = {}) => {
  const lineage = links.map(([parent, difficulty = 1], i) => ({
    ...{ parent: parent!, difficulty },
    child: i + 1,
  }));
  return heapa(options).choose(stateOf(scores, { lineage }), { count: 1, seed: 0 }).state.scores;
};

test.each([
  // Prompt 1 has two leaves and becomes (0.2 + (0.8 − 0.4) / 2) / 2 = 0.2. Prompt 2 counts as 0.8.
  [{}, (2 * 0.2 + 0.8) / 3 / 2],
  [{ aggregate: 'child' }, (0.2 + 0.8) / 2 / 2],
  [{ pathTemperature: 0.5 }, (4 * 0.2 + 0.8) / 5 / 2],
  [{ pathTemperature: 1e-4 }, 0.2 / 2],
])('recycling refreshes scores from the leaves up, with %j', (options, root) => {
  const scores = refreshed([0, 0.2, 1, 0.8, -0.5], [[0], [0, 1.25], [1], [1, 0.8]], options);
  expect(scores).toEqual([root, 0.2, 1, 0.8, -0.5].map((x) => expect.closeTo(x, 9)));
});

test('an unscored parent takes its children’s score, and unscored children are skipped', () => {
  expect(refreshed([null, 0.4, null], [[0], [0]])).toEqual([0.4, 0.4, null]);
  expect(refreshed([0.3, null], [[0]])).toEqual([0.3, null]);
});

test('a refresh leaves the leaves, stays within ±1, and weighs like siblings alike', () => {
  const node = fc.tuple(fc.integer({ min: -10, max: 10 }), fc.nat(), fc.constantFrom(0.75, 1.33));
  fc.assert(
    fc.property(fc.array(node, { minLength: 2, maxLength: 12 }), (nodes) => {
      const scores = nodes.map(([score]) => score / 10);
      const links = nodes
        .slice(1)
        .map(([, parent, difficulty], i) => [parent % (i + 1), difficulty]);
      refreshed(scores, links).forEach((score, prompt) => {
        expect(Math.abs(score!)).toBeLessThanOrEqual(1);
        if (links.every(([parent]) => parent !== prompt)) expect(score).toBe(scores[prompt]);
      });
      const star = links.map(([, difficulty]) => [0, difficulty!]);
      expect(refreshed(scores, star)).toEqual(refreshed(scores, star, { aggregate: 'child' }));
    }),
  );
});

test('through any history the pool stays within capacity and in order, and draws are distinct', () => {
  const turn = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.nat(), fc.nat(3));
  const options = fc.record({
    mode: fc.constantFrom('boundary' as const, 'mixed' as const),
    lowShare: fc.constantFrom(0.05, 0.5, 0.8),
    capacity: fc.integer({ min: 12, max: 20 }),
  });
  fc.assert(
    fc.property(options, fc.array(turn, { minLength: 8, maxLength: 20 }), (given, turns) => {
      const curriculum = heapa(given);
      const sizeOf = ({ cold, low, high }: HeapaState) => cold.length + low.length + high.length;
      const checked = (state: HeapaState) => {
        expect(curriculum.schema.parse(JSON.parse(JSON.stringify(state)))).toEqual(state);
        expect(sizeOf(state)).toBeLessThanOrEqual(given.capacity);
        const scores = [...state.low.toReversed(), ...state.high].map((i) => state.scores[i]!);
        expect(scores).toEqual(rising(scores));
        return frozen(state);
      };
      let state = checked(fresh(curriculum, 12));
      for (const [count, seed, children] of turns) {
        const { prompts, state: chosen } = curriculum.choose(state, { count, seed });
        expect(new Set(prompts).size).toBe(count);
        expect(prompts.slice(0, state.cold.length)).toEqual(state.cold.slice(0, count));
        if (given.mode === 'boundary' && sizeOf(state) >= count) {
          const near = [state.cold, state.low, state.high].flatMap((x) => x.slice(0, 2 * count));
          expect(near).toEqual(expect.arrayContaining(prompts));
        }
        const outcomes = prompts.map((prompt) => outcome(prompt, [((prompt + seed) % 5) / 4]));
        state = checked(curriculum.observe(checked(chosen), outcomes).state);
        const written = prompts.slice(0, children).map((parent) => ({ parent, difficulty: 1.1 }));
        state = checked(curriculum.addChildren(state, written).state);
      }
    }),
  );
});
