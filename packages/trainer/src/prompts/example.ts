import type { Prompt } from '@polopt/core';
import { z } from 'zod';

import { limits, thousands } from '../limits.js';

/** One problem to train or test on. Every column reaches the reward. */
export type Example = {
  readonly prompt: Prompt;
  readonly answer?: unknown;
  readonly [column: string]: unknown;
};

const expectedPrompt = 'A prompt is text, or a list of messages with "role" and "content" as text';

const lengthOf = (prompt: Prompt): number =>
  typeof prompt === 'string'
    ? prompt.length
    : prompt.reduce((sum, { role, content }) => sum + role.length + content.length, 0);

/** What a row must have. The length is checked here because tokenizing a huge text takes minutes. */
export const exampleSchema = z.looseObject({
  prompt: z
    .union(
      [
        z.string().regex(/\S/, 'A prompt must not be blank'),
        z.array(z.looseObject({ role: z.string(), content: z.string() })).min(1, expectedPrompt),
      ],
      expectedPrompt,
    )
    .refine(
      (prompt) => lengthOf(prompt) <= limits.promptCharacters,
      `A prompt may have at most ${thousands(limits.promptCharacters)} characters. Shorten it`,
    ),
});

/**
 * A copy for a user's code, which then cannot change the data. Lists and plain objects are copied at
 * any depth. A function or an instance of a class, which `structuredClone` would break, is shared.
 */
export function copyOf<Value>(value: Value, copies = new Map<unknown, unknown>()): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value) as Value;
  const kind: unknown = Object.getPrototypeOf(value);
  if (kind !== null && kind !== Object.prototype && kind !== Array.prototype) return value;
  const copy = (Array.isArray(value) ? value.slice() : { ...value }) as Record<string, unknown>;
  copies.set(value, copy);
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key], copies);
  return copy as Value;
}

/** The file and line of each loaded example. It is kept apart, since it is no column of the data. */
export const places = new WeakMap<object, string>();

/** Words for where a training example stands: in its file, or else at `index` of the data. */
export const placeInData = (example: Example, index: number): string =>
  places.get(example) ?? `The training data, example ${index + 1}`;

/** The text of each cell that was parsed as JSON. It stands for the cell in a fingerprint, as in 0.1.0. */
export const writtenAs = new WeakMap<object, string>();
