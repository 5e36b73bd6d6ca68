import { parse } from '@polopt/core/internal';
import { z } from 'zod';

/** The options of the score, for the step to extend. */
export const scoreSchema = z.strictObject({
  /** λ: a setback counts this much of an improvement. Default 0.1. */
  negativeScale: z.number().nonnegative().default(0.1),
  /** Whether the variance divides by n − 1 (`sample`, the default, as in the paper) or by n. */
  std: z.enum(['sample', 'population']).default('sample'),
  /** A standard deviation under this counts as 1. Default 1e-6; the authors' code has 1e-8. */
  minStd: z.number().positive().default(1e-6),
  /** The score is held within ± this. Default 5; the paper and the authors' code have no limit. */
  maxScore: z.number().positive().or(z.literal(Infinity)).default(5),
});

/** Options of {@link improvementScore}. */
export type ImprovementOptions = z.input<typeof scoreSchema>;

const inputSchema = z.object({ history: z.array(z.number()), meanReward: z.number() });

/**
 * How much the last update helped, judged by the next batch's mean reward against earlier means:
 *
 *     score = (meanReward − mean(history)) / std(history)
 *     coefficient = score if it is not negative, and negativeScale·score if it is
 *
 * Two guards keep a nearly constant history from making the score huge. `minStd` is the authors', and
 * catches rounding noise. `maxScore` is ours, and catches a small but real spread: after eight means
 * within 0.001 of each other, an ordinary rise of 0.05 would score over 50. With no history it is 0.
 */
export function improvementScore(
  input: { readonly history: readonly number[]; readonly meanReward: number },
  options: ImprovementOptions = {},
): { score: number; coefficient: number } {
  const { negativeScale, std, minStd, maxScore } = parse('improvementScore', scoreSchema, options);
  const { history, meanReward } = parse('improvementScore', inputSchema, input, 'INVALID_VALUE');
  if (history.length === 0) return { score: 0, coefficient: 0 };

  const mean = history.reduce((sum, each) => sum + each) / history.length;
  const squares = history.reduce((sum, each) => sum + (each - mean) ** 2, 0);
  const spread = Math.sqrt(squares / Math.max(history.length - (std === 'sample' ? 1 : 0), 1));
  const unlimited = (meanReward - mean) / (spread < minStd ? 1 : spread);
  const score = Math.min(Math.max(unlimited, -maxScore), maxScore);
  return { score, coefficient: score < 0 ? negativeScale * score : score };
}
