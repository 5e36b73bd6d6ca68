/** The guided replay of TaoSR-AGRL (arXiv 2510.08048), from a second-hand account of the paper. */
import { parse } from '@polopt/core/internal';
import { z } from 'zod';

import { mean } from './numbers.js';

const schema = z.strictObject({
  /** τ: the mean reward at or below which a group is sampled again. Default 0.1. */
  threshold: z.number().default(0.1),
});

const groupSchema = z
  .array(z.object({ reward: z.number(), scores: z.array(z.number()) }))
  .min(1)
  .refine(
    (group) => new Set(group.map(({ scores }) => scores.length)).size <= 1,
    'Every response of a group needs as many scores',
  );

/** Options of {@link guidedReplay}. */
export type GuidedReplayOptions = z.input<typeof schema>;

/** A response's reward, and its score on each dimension that a hint could help with. */
export type GuidedResponse = { readonly reward: number; readonly scores: readonly number[] };

/**
 * Replaces each group whose mean reward is at most `threshold` by what `resample` gives. It is told the
 * group's index and the dimensions whose mean score is below `threshold`, and should sample with the
 * gold labels of only those in the prompt. `hints` has them for each group, or null if it was kept.
 *
 * Train on the prompts without their hints, and score `oldLogProbs` anew on those.
 */
export async function guidedReplay<Response extends GuidedResponse>(
  groups: readonly (readonly Response[])[],
  resample: (group: number, dimensions: number[]) => Promise<Response[]> | Response[],
  options: GuidedReplayOptions = {},
): Promise<{ groups: (readonly Response[])[]; hints: (number[] | null)[] }> {
  const { threshold } = parse('guidedReplay', schema, options);
  // Rewards that all equal the threshold have differences of exactly 0, whatever their sum rounds to.
  const excess = (values: number[]): number => mean(values.map((value) => value - threshold));
  const hints = parse('guidedReplay', z.array(groupSchema), groups, 'INVALID_VALUE').map((group) =>
    excess(group.map(({ reward }) => reward)) > 0
      ? null
      : [...(group[0]?.scores.keys() ?? [])].filter(
          (dimension) => excess(group.map(({ scores }) => scores[dimension] ?? 0)) < 0,
        ),
  );
  const replaced = groups.map(async (group, index) => {
    const dimensions = hints[index];
    return dimensions ? resample(index, dimensions) : group;
  });
  return { groups: await Promise.all(replaced), hints };
}
