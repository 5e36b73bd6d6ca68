/** Between a batch's padded tensors and plain rows. */
import { PoloptError, type Sequences } from '@polopt/core';
import { checkShapes, sizeOf } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import type { Row } from './datum.js';

/** What a model can read. */
export type Limits = { readonly vocabularySize: number; readonly maxLength: number };

/** Throws unless the model can read the row and add `more` tokens. A server may not check. */
export function checkRow(owner: string, row: Row, limits: Limits, more = 0): void {
  const { vocabularySize, maxLength } = limits;
  const tokens = [...row.prompt, ...row.response];
  const stray = tokens.find((id) => !(Number.isInteger(id) && id >= 0 && id < vocabularySize));
  const problem = [
    row.prompt.length === 0 && 'an empty prompt. Give it one token or more',
    stray !== undefined &&
      `the token id ${stray}, outside the model's 0 to ${vocabularySize - 1}. Use ids from this policy's encode and sample`,
    tokens.length + more > maxLength &&
      `${tokens.length} tokens, but prompt and response together may have ${maxLength} in this model. Shorten it`,
  ].find(Boolean);
  if (problem) throw new PoloptError('INVALID_VALUE', `${owner} has ${problem}.`);
}

/** The rows of a batch. Lengths alone say where one ends. */
export async function readRows(owner: string, columns: Sequences, limits: Limits): Promise<Row[]> {
  const shapes = { promptLengths: 'B', responseTokens: 'B T', responseLengths: 'B' };
  checkShapes(owner, columns, { promptTokens: 'B P', ...shapes });
  const read = async (part: 'prompt' | 'response'): Promise<number[][]> => {
    const padded = (await columns[`${part}Tokens`].array()) as number[][];
    const lengths = await columns[`${part}Lengths`].data();
    return padded.map((tokens, row) => {
      const kept = tokens.slice(0, lengths[row]);
      if (kept.length === lengths[row]) return kept;
      throw new PoloptError(
        'INVALID_VALUE',
        `${owner}: "${part}Lengths" of row ${row} must be a whole number up to ${tokens.length}, the width of "${part}Tokens".`,
      );
    });
  };
  const [prompts, responses] = await Promise.all([read('prompt'), read('response')]);
  const rows = prompts.map((prompt, i) => ({ prompt, response: responses[i] ?? [] }));
  rows.forEach((row, i) => checkRow(`${owner}: row ${i}`, row, limits));
  return rows;
}

/** A value per response token as a `[B,T]` tensor, with 0 past each response's end. */
export function perToken(rows: readonly (readonly number[])[], columns: Sequences): tf.Tensor {
  const width = sizeOf(columns.responseTokens, 1);
  const values = new Float32Array(rows.length * width);
  rows.forEach((row, i) => values.set(row, i * width));
  return tf.tensor(values, [rows.length, width]);
}
