/**
 * Outputs that score other tokens than the response's. Their sequences join the batch as further rows,
 * so that they share its prompts, its passes and its memory.
 */
import type { Sequences } from '@polopt/core';
import {
  checkShapes,
  checkTokens,
  readSequences,
  type Sequence,
  type SequenceBatch,
  type TokenLimits,
  valuesIn,
} from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import { at, largest, sum } from './lists.js';

type Columns = Sequences & Partial<Record<string, tf.Tensor>>;
type Source = { owner: string; limits: TokenLimits; columns: Columns; responses: SequenceBatch };

/** The rows behind each such output. A response has one row, or several side by side. */
const sides = {
  /** The second reply `targetTokens [B,S]` to each prompt. */
  targetLogProbs: ({ owner, limits, columns }: Source): Promise<SequenceBatch> => {
    checkShapes(owner, columns, { promptLengths: 'B', targetTokens: 'B S', targetLengths: 'B' });
    const { targetTokens, targetLengths } = columns as tf.NamedTensorMap;
    const targets = { responseTokens: targetTokens, responseLengths: targetLengths };
    return readSequences(`${owner}, of a target`, limits, { ...columns, ...targets } as Sequences);
  },
  /** Each of `scoreTokens [B,K]` in place of the response's token at `scorePositions [B]`. −1 is none. */
  scoreLogProbs: async ({ owner, limits, columns, responses }: Source): Promise<SequenceBatch> => {
    checkShapes(owner, columns, { promptLengths: 'B', scoreTokens: 'B K', scorePositions: 'B' });
    const ids = await valuesIn(columns.scoreTokens as tf.Tensor);
    const positions = await valuesIn(columns.scorePositions as tf.Tensor);
    const sequences = Array.from(ids, (id, index) => {
      const row = Math.floor((index * positions.length) / ids.length);
      const [{ prompt, response }, position] = [at(responses.sequences, row), at(positions, row)];
      const reasoning = response.slice(0, Math.max(position, 0));
      return { index, prompt: [...prompt, ...reasoning], response: position < 0 ? [] : [id] };
    });
    for (const each of sequences) checkTokens(`${owner}: "scoreTokens"`, limits, each);
    return { sequences, shape: [ids.length, 1] };
  },
};

/** The names of those outputs. */
export const sideOutputs = Object.keys(sides) as (keyof typeof sides)[];

/** A batch's responses and, below them, the rows of its side outputs. */
export type JointBatch = SequenceBatch & {
  /** Turns scores of all the rows into those of the responses, and the side outputs. */
  readonly apart?: <Scores extends { logProbs: tf.Tensor }>(scores: Scores) => Scores;
};

/** Reads all that a model must score of a batch to give these `outputs`. */
export async function readJointly(
  owner: string,
  limits: TokenLimits,
  columns: Sequences,
  outputs: readonly string[],
): Promise<JointBatch> {
  const responses = await readSequences(owner, limits, columns);
  const names = sideOutputs.filter((name) => outputs.includes(name));
  if (names.length === 0) return responses;

  const source = { owner, limits, columns, responses };
  const parts = [responses, ...(await Promise.all(names.map((name) => sides[name](source))))];
  const firstRow = (part: number): number => sum(parts.slice(0, part).map(({ shape }) => shape[0]));
  const partOf = (all: tf.Tensor, part: number): tf.Tensor =>
    tf.reshape(tf.slice(all, [firstRow(part), 0], [...at(parts, part).shape]), [
      responses.shape[0],
      -1,
    ]);
  return {
    sequences: parts
      .flatMap(({ sequences }) => sequences)
      .map((sequence, index): Sequence => ({ ...sequence, index })),
    shape: [firstRow(parts.length), largest(parts.map(({ shape }) => shape[1]))],
    apart: (scores) =>
      Object.fromEntries([
        ...Object.entries(scores).map(([name, all]) => [name, partOf(all, 0)]),
        ...names.map((name, i) => [name, partOf(scores.logProbs, i + 1)]),
      ]) as typeof scores,
  };
}
