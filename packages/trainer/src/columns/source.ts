/** What a reward or an environment writes to give a step the columns that it needs. */
import { callable } from '@polopt/core/internal';
import { z } from 'zod';

/** One number of a column. `true` and `false` count as 1 and 0, and `null` as NaN. */
export type ColumnNumber = number | boolean | null;

/** What a column holds for a response or a token: a number, or a list of them. */
export type ColumnEntry = ColumnNumber | readonly ColumnNumber[];

/** A part of a response's text, from the index `start` up to `end`, and the entry of its tokens. */
export type ColumnSegment = {
  readonly start: number;
  readonly end: number;
  readonly value: ColumnEntry;
  /** In an episode, the turn whose text it is, from 1. By default the last. */
  readonly turn?: number;
};

/**
 * A column for one response: one entry for all of it, or one for each token, given by token, by turn
 * or by segment. Tokens in no segment get `otherwise`, or 0. Only the column `target` is text.
 */
export type ColumnValue =
  | ColumnEntry
  | string
  | { readonly byToken: readonly ColumnEntry[] }
  | { readonly byTurn: readonly ColumnEntry[] }
  | { readonly bySegment: readonly ColumnSegment[]; readonly otherwise?: ColumnEntry };

/** One response's columns, by name. */
export type ColumnValues = Readonly<Record<string, ColumnValue>>;

/** The part of a reward or an environment that supplies columns. It is called only in training. */
export type ColumnSource<Input> = {
  /** The names of the columns that it gives. */
  readonly provides?: readonly string[];
  /** One response's columns. */
  columnsOf?(input: Input): ColumnValues | Promise<ColumnValues>;
  /** In place of `columnsOf`, those of all the responses that were sampled together, in their order. */
  columnsOfBatch?(
    inputs: readonly Input[],
    call: { readonly signal: AbortSignal },
  ): readonly ColumnValues[] | Promise<readonly ColumnValues[]>;
};

/** The checks on a {@link ColumnSource}'s fields. */
export const sourceFields = {
  provides: z.array(z.string().min(1)).min(1).optional(),
  columnsOf: callable<NonNullable<ColumnSource<unknown>['columnsOf']>>().optional(),
  columnsOfBatch: callable<NonNullable<ColumnSource<unknown>['columnsOfBatch']>>().optional(),
};

/** The check that they come together. */
export const sourceRule = [
  ({ provides, columnsOf, columnsOfBatch }: Partial<Record<keyof typeof sourceFields, unknown>>) =>
    !provides === !(columnsOf ?? columnsOfBatch),
  'To supply columns, give both "provides", with their names, and a "columnsOf" or "columnsOfBatch" function',
] as const;
