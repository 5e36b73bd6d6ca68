/** Finds where a judge wrote its score, for a step that reads the probabilities of the score tokens. */
import type * as tf from '@tensorflow/tfjs';
import { type Algorithm, type Policy, PoloptError } from '@polopt/core';
import { columnOf, padded, readsField } from '@polopt/core/internal';

import type { Sample } from '../sampling/samples.js';

/** The columns that {@link scoreColumns} makes for the step. */
export const scoreFields = ['scoreMask', 'answerMask'];

/** The option `scores` of the step that reads `scoreLogProbs`, if there is one. */
export const scoresOf = ({ steps }: Algorithm<string, string>): number[] | undefined =>
  steps.find((step) => readsField(step, 'scoreLogProbs'))?.options?.scores as number[] | undefined;

/** The scores' ids as they stand straight after other text, and after a space. It throws if neither is one token each. */
export function scoreTokensOf(
  policy: Policy,
  scores: readonly number[],
  prompt: Sample['example']['prompt'],
): number[][] {
  const spellings = [':', ': '].flatMap((before) => {
    const replies = scores.map(
      (score) => policy.encodeReply?.(prompt, `${before}${score}`).tokens ?? [],
    );
    const [first = []] = replies;
    const differing = [...first.keys()].filter((i) => replies.some((ids) => ids[i] !== first[i]));
    const ids = replies.map((reply) => reply[differing[0] ?? 0] ?? 0);
    const isOneEach =
      differing.length === 1 && replies.every(({ length }) => length === first.length);
    return isOneEach && new Set(ids).size === ids.length ? [ids] : [];
  });
  if (spellings.length > 0) return spellings;
  throw new PoloptError(
    'INVALID_OPTION',
    `The scores ${scores.join(', ')} are not one token each for this model. Choose "scores" that are, such as single digits.`,
  );
}

/**
 * A response's score is its last score token, within any `answerMask` that a reward gave. Otherwise the
 * answer runs from that token to the end, and a response that was cut off has none.
 */
export function scoreColumns(
  samples: readonly Sample[],
  spellings: readonly number[][],
): tf.NamedTensorMap {
  const found = samples.map(({ tokens, written, cells, truncated, failure }) => {
    const answer =
      cells?.answerMask && 'tokens' in cells.answerMask ? cells.answerMask.tokens : undefined;
    const position = tokens.findLastIndex(
      (id, i) =>
        (written?.[i] ?? true) &&
        failure === undefined &&
        (answer?.[i] ?? !truncated) &&
        spellings.some((ids) => ids.includes(id)),
    );
    const ids =
      spellings.find((each) => each.includes(tokens[position] ?? -1)) ?? spellings[0] ?? [];
    return { position, ids, tokens };
  });
  return {
    scorePositions: columnOf(
      found.map(({ position }) => position),
      'int32',
    ),
    scoreTokens: padded(
      found.map(({ ids }) => ids),
      'int32',
    ),
    scoreMask: padded(found.map(({ ids, position }) => ids.map(() => Number(position >= 0)))),
    answerMask: padded(
      found.map(({ tokens, position }) =>
        tokens.map((_, i) => Number(position >= 0 && i >= position)),
      ),
    ),
  };
}
