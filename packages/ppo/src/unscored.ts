import { type Tensors, zeroMasked } from '@polopt/core';
import { isScored } from '@polopt/core/internal';

/** The `score` hook of a step that reads no rewards: unscored rows stay, and the others' are still logged. */
export const keepUnscored = ({ rewards }: Tensors<'rewards'>): Tensors<'rewards'> => ({
  rewards: zeroMasked(rewards, isScored(rewards)),
});
