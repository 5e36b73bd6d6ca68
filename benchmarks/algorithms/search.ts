/** Finds an arm's best learning rate and option, by one rule for all. */
import { greatest } from 'd3-array';

/** A learning rate, and a value of the arm's main option if it has one. */
export type Point = { rate: number; option?: number };

/** A point and how well it did. */
export type Trial = Point & { score: number };

/** The values to choose from, each in rising order. */
export type Ladders = { rate: readonly number[]; option: readonly number[] };

const neighboursOf = (point: Point, ladders: Ladders): Point[] =>
  (['rate', 'option'] as const).flatMap((axis) =>
    [-1, 1].flatMap((move) => {
      const value = ladders[axis][ladders[axis].indexOf(point[axis] ?? NaN) + move];
      return value === undefined ? [] : { rate: point.rate, option: point.option, [axis]: value };
    }),
  );

/**
 * Climbs from `start` until every neighbour of the best point has been tried and is no better. So the
 * best lies at an edge of what was tried only where a ladder ends.
 */
export async function climb(
  start: Point,
  ladders: Ladders,
  scoreOf: (point: Point) => Promise<number>,
): Promise<{ best: Trial; trials: Trial[] }> {
  const trials: Trial[] = [];
  for (let untried = [start]; ;) {
    for (const point of untried) trials.push({ ...point, score: await scoreOf(point) });
    const best = greatest(trials, ({ score }) => score) as Trial;
    untried = neighboursOf(best, ladders).filter(
      (point) => !trials.some(({ rate, option }) => rate === point.rate && option === point.option),
    );
    if (untried.length === 0) return { best, trials };
  }
}
