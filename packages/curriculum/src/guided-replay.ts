/** The guided replay of TaoSR-AGRL (arXiv 2510.08048), from a second-hand account of the paper. */
import { type Curriculum, PoloptError, type Prompt } from '@polopt/core';
import { jsonIn, parse, shuffledPasses, usualRole } from '@polopt/core/internal';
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

/** Options of {@link guidedReplay} and {@link guidedCurriculum}. */
export type GuidedReplayOptions = z.input<typeof schema>;

/** A response's reward, and its score on each dimension that a hint could help with. */
export type GuidedResponse = { readonly reward: number; readonly scores: readonly number[] };

/** The dimensions on which a group needs a hint, or null if it did well enough. */
function hintsFor(group: readonly GuidedResponse[], threshold: number): number[] | null {
  // Rewards that all equal the threshold have differences of exactly 0, whatever their sum rounds to.
  const excess = (values: number[]): number => mean(values.map((value) => value - threshold));
  if (excess(group.map(({ reward }) => reward)) > 0) return null;
  return [...(group[0]?.scores.keys() ?? [])].filter(
    (dimension) => excess(group.map(({ scores }) => scores[dimension] ?? 0)) < 0,
  );
}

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
  const hints = parse('guidedReplay', z.array(groupSchema), groups, 'INVALID_VALUE').map((group) =>
    hintsFor(group, threshold),
  );
  const replaced = groups.map(async (group, index) => {
    const dimensions = hints[index];
    return dimensions ? resample(index, dimensions) : group;
  });
  return { groups: await Promise.all(replaced), hints };
}

const stateSchema = z.object({
  seed: z.int().nonnegative(),
  /** How many prompts the data has, and how many have been drawn. */
  size: z.int().positive(),
  drawn: z.int().nonnegative(),
});

/** What {@link guidedCurriculum} remembers. */
export type GuidedCurriculumState = z.output<typeof stateSchema>;

const hint = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((text) => String(text ?? '').trim());
const hintsSchema = z.union(
  [hint, z.array(hint)],
  'Expected text, or a list with text for each reward',
);

/** An example's hint for all rewards, or its list of one for each. In a table's cell, a list is JSON. */
function hintsIn({ hints }: Readonly<Record<string, unknown>>, owner = ''): string | string[] {
  const listed = typeof hints === 'string' && jsonIn(hints);
  return parse(
    `${owner}"hints"`,
    hintsSchema,
    Array.isArray(listed) ? listed : hints,
    'INVALID_DATA',
  );
}

/** The prompt with lines in front of its text, or of its last message from the user. */
function prefixed(prompt: Prompt, lines: readonly string[]): Prompt {
  const before = (text: string): string => [...lines, text].join('\n');
  if (typeof prompt === 'string') return before(prompt);
  const last = prompt.findLastIndex(({ role }) => usualRole(role) === 'user');
  return prompt.map((message, i) =>
    i === Math.max(last, 0) ? { ...message, content: before(message.content) } : message,
  );
}

/**
 * {@link guidedReplay} for the trainer. Prompts come in shuffled passes, and a group that fails is sampled
 * again with hints in front of its prompt. The column `hints` has one for each reward, in their order.
 */
export function guidedCurriculum(
  options: GuidedReplayOptions = {},
): Curriculum<GuidedCurriculumState> {
  const settings = parse('guided', schema, options);
  return {
    name: 'guided',
    options: settings,
    schema: stateSchema,
    check({ examples }) {
      const all = examples.flatMap((example, i) =>
        hintsIn(example, `The guided curriculum, example ${i + 1}: `),
      );
      if (all.some(Boolean)) return;
      throw new PoloptError(
        'INVALID_DATA',
        'The guided curriculum has nothing to help with. Give the data a column "hints".',
      );
    },
    start: ({ seed, examples }) => ({ seed, size: examples.length, drawn: 0 }),
    choose({ seed, size, drawn }, { count }) {
      const indexAt = shuffledPasses(size, seed);
      const prompts = Array.from({ length: count }, (_, i) => indexAt(drawn + i));
      return { prompts, state: { seed, size, drawn: drawn + count } };
    },
    observe: (state) => ({ state }),
    secondTry(example, responses) {
      const [hints, rewards] = [hintsIn(example), responses[0]?.scores.length];
      if (typeof hints !== 'string' && hints.length !== rewards) {
        throw new PoloptError(
          'INVALID_DATA',
          `"hints" is a list of ${hints.length}, and the rewards number ${rewards ?? 0}. Give one for each reward, with null for none.`,
        );
      }
      const failed = hintsFor(responses, settings.threshold) ?? [];
      const lines = new Set(
        failed.flatMap((k) => (typeof hints === 'string' ? hints : hints[k]) || []),
      );
      return lines.size > 0 ? prefixed(example.prompt, [...lines]) : undefined;
    },
  };
}
