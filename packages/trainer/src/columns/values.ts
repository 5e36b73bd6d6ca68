/** From a column as a user gives it to numbers for a response's tokens, and from those to a tensor. */
import * as tf from '@tensorflow/tfjs';
import { type Policy, PoloptError } from '@polopt/core';
import { columnOf, padded, parse } from '@polopt/core/internal';
import { bisector, range } from 'd3-array';
import { z } from 'zod';

const number = z
  .union([
    z.number().refine((x) => Number.isFinite(Math.fround(x))),
    z.nan(),
    z.boolean(),
    z.null(),
  ])
  .transform((x) => Number(x ?? NaN));
const entry = z.union(
  [number, z.array(number)],
  'Expected a finite number, true, false, null, or a list of them',
);
const segment = z
  .strictObject({
    start: z.int().nonnegative(),
    end: z.int().nonnegative(),
    value: entry,
    turn: z.int().positive().optional(),
  })
  .refine(({ start, end }) => start <= end, 'Expected "start" to be at most "end"');
const forms = {
  byToken: z.strictObject({ byToken: z.array(entry) }),
  byTurn: z.strictObject({ byTurn: z.array(entry) }),
  bySegment: z.strictObject({ bySegment: z.array(segment), otherwise: entry.default(0) }),
};
const whole = z.union(
  entry.options,
  'Expected a finite number, a list of them, or an object with "byToken", "byTurn" or "bySegment"',
);

type Entry = z.output<typeof entry>;

/** A checked column of one response. */
export type Value = z.output<typeof whole | (typeof forms)[keyof typeof forms]>;

/** Checks what `owner` gave. */
export function readValue(
  owner: string,
  given: unknown,
  code: 'INVALID_DATA' | 'REWARD_FAILED',
): Value {
  const [, form] = Object.entries(forms).find(([key]) => key in Object(given)) ?? [];
  return parse(owner, form ?? whole, given, code);
}

/** One response's part of a column: an entry for all of it, or one for each position. */
export type Cell = { readonly whole: Entry } | { readonly tokens: readonly Entry[] };

type Response = {
  readonly tokens: readonly number[];
  readonly written?: readonly boolean[];
  readonly turnLengths?: readonly number[];
};

/** The positions of the tokens that the model wrote, turn by turn. */
function turnsIn({ tokens, written, turnLengths = [tokens.length] }: Response): number[][] {
  const own = range(tokens.length).filter((position) => written?.[position] ?? true);
  return turnLengths.map((length) => own.splice(0, length));
}

/** Lays a value over a response. A token belongs to the segment that holds its last character. */
export function toCell(
  owner: string,
  value: Value,
  response: Response,
  policy: Pick<Policy, 'decode'>,
): Cell {
  if (typeof value === 'number' || Array.isArray(value)) return { whole: value };
  const refuse = (problem: string): never => {
    throw new PoloptError('INVALID_VALUE', `${owner}: ${problem}.`);
  };
  const turns = turnsIn(response);
  const tokens = response.tokens.map((): Entry => ('otherwise' in value ? value.otherwise : 0));
  if ('byToken' in value) {
    const [own, { length }] = [turns.flat(), value.byToken];
    if (length !== own.length)
      refuse(`"byToken" has ${length} entries. Give one for each of the ${own.length} "tokens"`);
    own.forEach((position, i) => (tokens[position] = value.byToken[i] as Entry));
  } else if ('byTurn' in value) {
    const { length } = value.byTurn;
    if (length < turns.length)
      refuse(`"byTurn" has ${length} entries. Give one for each of the ${turns.length} turns`);
    turns.forEach((own, i) => own.forEach((at) => (tokens[at] = value.byTurn[i] as Entry)));
  } else {
    for (const { start, end, value: given, turn = turns.length } of value.bySegment) {
      const own = turns[turn - 1] ?? refuse(`a segment is in turn ${turn} of ${turns.length}`);
      const ids = own.map((position) => response.tokens[position] as number);
      const firstPast = (index: number): number =>
        bisector((i: number) => policy.decode(ids.slice(0, i + 1)).length).right(
          range(ids.length),
          index,
        );
      for (const position of own.slice(firstPast(start), firstPast(end))) tokens[position] = given;
    }
  }
  return { tokens };
}

/** A column of `width` positions. Short lists are padded with zeros, and so is a response with no cell. */
export function toColumn(
  name: string,
  cells: readonly (Cell | undefined)[],
  width: number,
): tf.Tensor {
  const present = cells.filter((cell) => cell !== undefined);
  const kinds = new Set(present.map((cell) => ('tokens' in cell ? 'tokens' : typeof cell.whole)));
  if (kinds.size > 1) {
    throw new PoloptError(
      'INVALID_VALUE',
      `The column "${name}" has different forms for different responses. Give all of them a number, a list, or values for their tokens.`,
    );
  }
  const rows = cells.map((cell) => (cell && 'tokens' in cell ? cell.tokens : [cell?.whole ?? 0]));
  if (kinds.has('number')) return columnOf(rows.flat(2));
  if (kinds.has('object')) return padded(rows.map((row) => row.flat()));

  const lists = rows.flatMap((row) => row.filter((each) => typeof each !== 'number'));
  if (lists.length === 0) return padded(rows as number[][], 'float32', width);
  const depth = lists.reduce((most, { length }) => Math.max(most, length), 1);
  const filled = (each: Entry): number[] =>
    range(depth).map((k) => (typeof each === 'number' ? each : (each[k] ?? 0)));
  const flat = padded(
    rows.map((row) => row.flatMap(filled)),
    'float32',
    width * depth,
  );
  return tf.reshape(flat, [rows.length, width, depth]);
}
