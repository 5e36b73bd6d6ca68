import { type Batch, microBatches, miniBatches, type Sequences } from '@polopt/core';
import type { Own, SequenceBatch } from '@polopt/core/internal';

type Micro = Batch<Sequences>;

/** How some sequences suit the memory that there is. */
export type Fit = (batch: SequenceBatch) => { savesAll: boolean; passes: number };

function halvesOf(micro: Micro, batch: SequenceBatch, fit: Fit): Micro[] | undefined {
  const { layout } = micro as Partial<Micro>;
  const { savesAll, passes } = fit(batch);
  if (!layout || savesAll || layout.wholeBatches) return undefined;
  const size = Math.ceil(layout.groupIds.length / 2);
  if (new Set(layout.groupIds).size > 1) return miniBatches(micro, { size });
  // Each pass computes the prompt anyway, and a card frees temporaries only between pieces.
  return passes > 1 && !layout.wholeGroups ? microBatches(micro, { size }) : undefined;
}

/**
 * The micro-batches with their sequences. One whose activations would have to be recomputed is halved
 * instead, between groups if it has several, which gives the same gradient.
 */
export async function inSavablePieces<Read extends SequenceBatch>(
  read: (micro: Micro) => Promise<Read>,
  given: readonly Micro[],
  fit: Fit,
  own: Own,
): Promise<[Micro, Read][]> {
  const pieces: [Micro, Read][] = [];
  for (const micro of given) {
    const batch = await read(micro);
    const halves = own(halvesOf(micro, batch, fit));
    if (halves) pieces.push(...(await inSavablePieces(read, halves, fit, own)));
    else pieces.push([micro, batch]);
  }
  return pieces;
}
