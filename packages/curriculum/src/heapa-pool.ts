/**
 * HeaPA's pool. The authors' two heaps are sorted lists here, since a state that is a value is copied
 * anyway, and sorting a list that is nearly in order takes linear time.
 */
import type { HeapaSettings, HeapaState } from './heapa-state.js';
import { clamp, shuffled } from './numbers.js';

/** The most prompts that cross the boundary after one operation. */
const movesEach = 4;

/** By rising (1) or falling (−1) score, and the older first among equals. */
const sorted = ({ scores, entered }: HeapaState, prompts: number[], direction: 1 | -1): number[] =>
  [...prompts].sort(
    (a, b) =>
      direction * ((scores[a] ?? 0) - (scores[b] ?? 0)) || (entered[a] ?? 0) - (entered[b] ?? 0),
  );

const withSides = (state: HeapaState, low: number[], high: number[]): HeapaState => ({
  ...state,
  low: sorted(state, low, -1),
  high: sorted(state, high, 1),
});

function without(state: HeapaState, prompts: readonly number[]): HeapaState {
  const gone = new Set(prompts);
  const rest = (list: number[]): number[] => list.filter((prompt) => !gone.has(prompt));
  return { ...state, cold: rest(state.cold), low: rest(state.low), high: rest(state.high) };
}

/** As Python's `round`, which the authors use. */
const roundHalfToEven = (x: number): number =>
  x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);

function rebalance(state: HeapaState, { lowShare }: HeapaSettings, operations = 1): HeapaState {
  const { low, high } = state;
  const lacking = roundHalfToEven(lowShare * (low.length + high.length)) - low.length;
  if (Math.abs(lacking) <= 1) return state;
  const moves = clamp(Math.abs(lacking), 0, movesEach * operations);
  return lacking > 0
    ? withSides(state, high.slice(0, moves).concat(low), high.slice(moves))
    : withSides(state, low.slice(moves), low.slice(0, moves).concat(high));
}

/** How many prompts can be drawn. */
export const poolSize = ({ cold, low, high }: HeapaState): number =>
  cold.length + low.length + high.length;

/** A scored arrival pushes out the lowest score, and an unscored one the highest. */
function evict(state: HeapaState, arrivals: readonly number[]): HeapaState {
  const unscored = arrivals.filter((prompt) => state.scores[prompt] === null).length;
  const lowestFirst = sorted(state, state.low, 1).concat(state.high, state.cold);
  const rest = without(state, lowestFirst.slice(0, arrivals.length - unscored));
  return without(rest, sorted(rest, rest.high, -1).concat(rest.low, rest.cold).slice(0, unscored));
}

/** Puts prompts into the pool, in this order, under the scores that they have. */
export function insert(
  given: HeapaState,
  prompts: readonly number[],
  settings: HeapaSettings,
): HeapaState {
  const { scores, insertions } = given;
  const entered = [...given.entered];
  prompts.forEach((prompt, place) => (entered[prompt] = insertions + place));
  const [cold, low, high] = [[...given.cold], [...given.low], [...given.high]];
  const [topOfLow, bottomOfHigh] = [low, high].map((side) => scores[side[0] ?? -1] ?? undefined);
  // The authors send every score to an empty `high`, even one that is below the top of `low`.
  const isHigh = (score: number): boolean =>
    bottomOfHigh === undefined ? score >= (topOfLow ?? -Infinity) : score > bottomOfHigh;
  for (const prompt of prompts) {
    const score = scores[prompt] ?? null;
    (score === null ? cold : isHigh(score) ? high : low).push(prompt);
  }
  const grown = { ...given, entered, insertions: insertions + prompts.length, cold };
  const scored = prompts.length - (cold.length - given.cold.length);
  const state = rebalance(withSides(grown, low, high), settings, scored);
  const excess = poolSize(state) - settings.capacity;
  return excess > 0 ? evict(state, prompts.slice(-excess)) : state;
}

/** The pool under new scores, with as many prompts on each side as before. */
export function rescore(given: HeapaState, scores: HeapaState['scores']): HeapaState {
  const state = { ...given, scores };
  const rising = sorted(state, given.low.concat(given.high), 1);
  return withSides(state, rising.slice(0, given.low.length), rising.slice(given.low.length));
}

/** Takes out up to `count` prompts: the unscored, and then half of those nearest the boundary. */
export function take(
  given: HeapaState,
  count: number,
  seed: number,
  settings: HeapaSettings,
): { prompts: number[]; state: HeapaState } {
  const cold = given.cold.slice(0, count);
  if (cold.length === count) return { prompts: cold, state: without(given, cold) };
  const half = Math.floor((count - cold.length) / 2);
  const top = settings.mode === 'mixed' ? sorted(given, given.high, -1).slice(0, half) : [];
  const rest = without(given, cold.concat(top));

  const needed = count - cold.length - top.length;
  const { low, high } = rest;
  // Taking by turns, each side gives `needed`, and more where the other runs out.
  const fromBeside = (side: number[], other: number[]): number[] =>
    side.slice(0, Math.max(needed, 2 * needed - other.length));
  const near = shuffled(fromBeside(high, low).concat(fromBeside(low, high)), seed).slice(0, needed);
  return { prompts: cold.concat(top, near), state: rebalance(without(rest, near), settings) };
}
