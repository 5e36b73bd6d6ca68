/** HeaPA (arXiv 2601.22448), as its authors' code has it. */
import {
  type Curriculum,
  type CurriculumChoice,
  type CurriculumRequest,
  type CurriculumStart,
  PoloptError,
  type PromptOutcome,
} from '@polopt/core';
import { deriveSeed, parse, permutation } from '@polopt/core/internal';
import { z } from 'zod';

import { adjusted, refreshedScores } from './heapa-lineage.js';
import { insert, poolSize, rescore, take } from './heapa-pool.js';
import {
  type HeapaOptions,
  heapaSchema,
  type HeapaSettings,
  type HeapaState,
  heapaStateSchema,
} from './heapa-state.js';
import { clamp, mean, shuffled } from './numbers.js';

/** A {@link Curriculum} that needs no model, and whose data a loop of your own can add to. */
export type HeapaCurriculum = Omit<Curriculum<HeapaState>, 'start' | 'choose'> & {
  /** A pool that holds every prompt unscored, in a random order. */
  start(context: Pick<CurriculumStart, 'examples' | 'seed'>): HeapaState;
  /** Distinct prompts: `count` of them, unless fewer are at hand. */
  choose(
    state: HeapaState,
    request: Pick<CurriculumRequest, 'count' | 'seed'>,
  ): CurriculumChoice<HeapaState>;
  /**
   * Adds prompts that were written from others, and gives their indices, which follow the last. A
   * `difficulty` is relative to the parent's: it is held within [0.75, 1.33], and is 1 if absent or NaN.
   */
  addChildren(
    state: HeapaState,
    children: readonly { readonly parent: number; readonly difficulty?: number }[],
  ): CurriculumChoice<HeapaState>;
};

/** Refreshes the scores, and returns the whole archive to the pool. */
function recycle(state: HeapaState, seed: number, settings: HeapaSettings): HeapaState {
  const refreshed = rescore(state, refreshedScores(state, settings));
  return insert({ ...refreshed, archive: [] }, shuffled(state.archive, seed), settings);
}

function observe(
  state: HeapaState,
  outcomes: readonly PromptOutcome[],
): { state: HeapaState; metrics: Record<string, number> } {
  const [scores, pending, archive] = [
    [...state.scores],
    new Set(state.pending),
    [...state.archive],
  ];
  for (const { prompt, rewards } of outcomes) {
    // A prompt that was handed out twice may be back in the pool, where its score fixes its place.
    if (!pending.delete(prompt)) continue;
    if (rewards.length > 0) scores[prompt] = mean(rewards);
    archive.push(prompt);
  }
  const boundary = scores[state.high[0] ?? -1] ?? null;
  return {
    state: { ...state, scores, pending: [...pending], archive },
    metrics: {
      'heapa/pool': poolSize(state),
      'heapa/unscored': state.cold.length,
      ...(boundary !== null && { 'heapa/boundary': boundary }),
    },
  };
}

function addChildren(
  state: HeapaState,
  children: unknown,
  settings: HeapaSettings,
): CurriculumChoice<HeapaState> {
  const childSchema = z.strictObject({
    parent: z.int().nonnegative().lt(state.scores.length, 'There is no such prompt'),
    difficulty: z.number().catch(1),
  });
  const links = parse('addChildren', z.array(childSchema), children, 'INVALID_VALUE').map(
    ({ parent, difficulty }, place) => ({
      child: state.scores.length + place,
      parent,
      difficulty: clamp(difficulty, 0.75, 1.33),
    }),
  );
  const inherited = links.map(({ parent, difficulty }) => {
    const score = state.scores[parent] ?? null;
    return score === null ? null : clamp(adjusted(score, difficulty), -1, 1);
  });
  const grown = {
    ...state,
    scores: state.scores.concat(inherited),
    lineage: state.lineage.concat(links),
  };
  const prompts = links.map(({ child }) => child);
  return { prompts, state: insert(grown, prompts, settings) };
}

/**
 * HeaPA: keeps prompts in a pool by the mean reward of their latest group, and draws the unscored
 * first and then those near a quantile of the scores. Trained prompts return when the pool runs low,
 * so it sets the order of each pass over the data, and not how often a prompt comes up.
 */
export function heapa(options: HeapaOptions = {}): HeapaCurriculum {
  const settings = parse('heapa', heapaSchema, options);
  return {
    name: 'heapa',
    options: settings,
    schema: heapaStateSchema,
    check({ examples }) {
      if (examples.length <= settings.capacity) return;
      throw new PoloptError(
        'INVALID_OPTION',
        `heapa has a capacity of ${settings.capacity}, so it would drop some of the ${examples.length} prompts unseen. Raise "capacity".`,
      );
    },
    start({ examples, seed }) {
      const [scores, entered] = [examples.map(() => null), examples.map(() => 0)];
      const lists = { lineage: [], cold: [], low: [], high: [], pending: [], archive: [] };
      const empty = { scores, entered, insertions: 0, ...lists };
      return insert(empty, permutation(examples.length, seed), settings);
    },
    choose(given, { count, seed }) {
      const isLow = poolSize(given) < count && given.archive.length > 0;
      const stocked = isLow ? recycle(given, deriveSeed(seed, 0), settings) : given;
      // Every prompt awaits its outcome, as when a step's refills outnumber the data.
      if (poolSize(stocked) === 0) {
        return { prompts: shuffled(stocked.pending, seed).slice(0, count), state: stocked };
      }
      const { prompts, state } = take(stocked, count, deriveSeed(seed, 1), settings);
      return { prompts, state: { ...state, pending: state.pending.concat(prompts) } };
    },
    observe,
    addChildren: (state, children) => addChildren(state, children, settings),
  };
}
