/** Checks what callers hand a policy, wherever its model is, and reads it into plain arrays. */
import { z } from 'zod';

import { rowsIn, valuesIn } from '../batch/host.js';
import { checkShapes, sizeOf } from '../checks.js';
import { PoloptError } from '../errors.js';
import { parse, show } from '../options.js';
import type { SampleRequest, SampleSettings, Sequences, UpdateSettings } from './policy.js';

/** What a model can read. */
export type TokenLimits = { readonly vocabularySize: number; readonly maxLength: number };

/** One sequence of a batch, without padding. */
export type Sequence = {
  /** Its row in the batch. */
  readonly index: number;
  readonly prompt: readonly number[];
  readonly response: readonly number[];
};

/** The sequences of a batch, and the shape `[B,T]` of their scores. */
export type SequenceBatch = {
  readonly sequences: readonly Sequence[];
  readonly shape: readonly [rows: number, width: number];
};

/** Throws unless the model can read `prompt` and `response`, and add `more` tokens. */
export function checkTokens(
  owner: string,
  limits: TokenLimits,
  { prompt, response = [] }: { prompt: readonly number[]; response?: readonly number[] },
  more = 0,
): void {
  const { vocabularySize, maxLength } = limits;
  if (prompt.length === 0) {
    throw new PoloptError(
      'INVALID_VALUE',
      `${owner} has an empty prompt. Give it one token or more.`,
    );
  }
  const tokens = [...prompt, ...response];
  const bad = tokens.findIndex((id) => !(Number.isInteger(id) && id >= 0 && id < vocabularySize));
  if (bad >= 0) {
    throw new PoloptError(
      'INVALID_VALUE',
      `${owner} has the token id ${show(tokens[bad])}, outside the model's 0 to ${vocabularySize - 1}. Use ids from this policy's encode and sample.`,
    );
  }
  if (tokens.length + more > maxLength) {
    throw new PoloptError(
      'INVALID_VALUE',
      `${owner} has ${tokens.length} tokens, but prompt and response together may have ${maxLength} in this model. Shorten it.`,
    );
  }
}

/** Reads the token columns of a batch. Lengths alone say where a row ends, never token values. */
export async function readSequences(
  owner: string,
  limits: TokenLimits,
  columns: Sequences,
): Promise<SequenceBatch> {
  checkShapes(owner, columns, {
    promptTokens: 'B P',
    promptLengths: 'B',
    responseTokens: 'B T',
    responseLengths: 'B',
  });
  const shape = [sizeOf(columns.responseTokens, 0), sizeOf(columns.responseTokens, 1)] as const;
  const read = async (part: 'prompt' | 'response'): Promise<number[][]> => {
    const tokens = columns[`${part}Tokens`];
    const lengths = await valuesIn(columns[`${part}Lengths`]);
    return rowsIn(tokens, await valuesIn(tokens)).map((ids, row) => {
      const length = lengths[row] ?? NaN;
      if (Number.isInteger(length) && length >= 0 && length <= ids.length)
        return [...ids.subarray(0, length)];
      throw new PoloptError(
        'INVALID_VALUE',
        `${owner}: "${part}Lengths" is ${length} in row ${row}. It must be a whole number up to ${ids.length}, the width of "${part}Tokens".`,
      );
    });
  };
  const [prompts, responses] = await Promise.all([read('prompt'), read('response')]);
  const sequences = prompts.map((prompt, index) => ({
    index,
    prompt,
    response: responses[index] ?? [],
  }));
  for (const row of sequences) checkTokens(`${owner}: row ${row.index}`, limits, row);
  return { sequences, shape };
}

/** The optional settings of `sample`. */
export const drawingSchema = z.object({
  stop: z.array(z.string().min(1).max(1000)).max(64).readonly().optional(),
  topK: z.int().positive().optional(),
  topP: z.number().positive().max(1).optional(),
});

const sampleRequests = z.array(z.object({ prompt: z.array(z.any()), seed: z.int().nonnegative() }));
const sampleSettings = z.object({
  maxNewTokens: z.int().positive(),
  temperature: z.number().nonnegative(),
  ...drawingSchema.shape,
});

/** Checks the arguments of `sample`, and gives its settings. */
export function checkSampling(
  limits: TokenLimits,
  requests: readonly SampleRequest[],
  settings: SampleSettings,
): SampleSettings {
  parse('sample', sampleRequests, requests, 'INVALID_VALUE').forEach((request, index) =>
    checkTokens(`sample: request ${index}`, limits, request, 1),
  );
  return parse('sample', sampleSettings, settings);
}

const beta = z.number().nonnegative().lt(1);
const updateSettings = z.object({
  learningRate: z.number().nonnegative(),
  betas: z.tuple([beta, beta]),
  epsilon: z.number().positive(),
  weightDecay: z.number().nonnegative(),
  maxGradNorm: z.number().positive().or(z.literal(Infinity)),
});

/** Checks the argument of `step`. */
export const checkUpdate = (settings: UpdateSettings): UpdateSettings =>
  parse('step', updateSettings, settings);
