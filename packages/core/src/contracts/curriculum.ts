/** The boundary between a training loop and whatever chooses its prompts. */
import type { z } from 'zod';

import type { Prompt } from './policy.js';

/** How one group of responses to a prompt fared. */
export type PromptOutcome = {
  /** The prompt's index in the data. */
  readonly prompt: number;
  /** The raw reward of each response that could be scored. */
  readonly rewards: readonly number[];
  /** The share of those that are right, or null if there are none. */
  readonly passRate: number | null;
  /** The mean entropy of the responses' tokens, if it is known. */
  readonly entropy?: number;
};

/** The data that a {@link Curriculum} chooses from. */
export type CurriculumData = {
  /** Each example's columns. A prompt is known by its index here. */
  readonly examples: readonly Readonly<Record<string, unknown>>[];
  /** How many responses are sampled for each chosen prompt. */
  readonly groupSize: number;
};

/** The argument of {@link Curriculum.start}. */
export type CurriculumStart = CurriculumData & {
  /** For any random choice. */
  readonly seed: number;
  /** Samples and scores responses to each prompt, with no training. The tokens count as sampled. */
  readonly measure: (prompts: readonly number[], responses: number) => Promise<PromptOutcome[]>;
};

/** What {@link Curriculum.choose} is asked for. */
export type CurriculumRequest = {
  /** How many prompts are wanted. */
  readonly count: number;
  /** The share of the training that is over, from 0 to 1. */
  readonly done: number;
  /** For any random choice. It is new at each call. */
  readonly seed: number;
  /** The current policy's mean next-token entropy over each prompt's own tokens, from the second on. */
  readonly promptEntropies: (prompts: readonly number[]) => Promise<number[]>;
};

/** Prompts by their index in the data, and the state that follows the choice. */
export type CurriculumChoice<State> = { prompts: number[]; state: State };

/**
 * Chooses the prompts to sample. Its state is a plain JSON value, which each method leaves as it is
 * and returns anew. There may be several choices before their outcomes are heard.
 */
export type Curriculum<State = unknown> = {
  /** With `options`, it identifies the curriculum. A run resumes only under the same. */
  readonly name: string;
  /** Its settings, as JSON. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** Checks the state when it is saved and when it is loaded. */
  readonly schema: z.ZodType<State>;
  /** Throws if it cannot work on this data. It runs before any work. */
  check?(data: CurriculumData): void;
  /** The state before the first step. */
  start(context: CurriculumStart): State | Promise<State>;
  /** At least one prompt and at most `count`. A prompt may repeat. */
  choose(
    state: State,
    request: CurriculumRequest,
  ): CurriculumChoice<State> | Promise<CurriculumChoice<State>>;
  /** Hears of every group that one step sampled, trained on or not. `metrics` go to the log. */
  observe(
    state: State,
    outcomes: readonly PromptOutcome[],
  ): { state: State; metrics?: Record<string, number> };
  /**
   * Under an algorithm that refills its batch, the `count` of the next round: `wanted` groups are
   * needed, and of the `drawn` so far `selected` were kept. By default the trainer decides.
   */
  roundSize?(batch: {
    readonly wanted: number;
    readonly drawn: number;
    readonly selected: number;
  }): number;
  /**
   * A prompt under which to sample a group again, or nothing to keep it. It gets the example, and each
   * scored response's reward with the score of every reward. The new responses are trained on as
   * responses to the example's own prompt. Before any work it is asked of each example, with scores of
   * −Infinity, to see that its most helpful prompt fits the model.
   */
  secondTry?(
    example: Readonly<Record<string, unknown>> & { readonly prompt: Prompt },
    responses: readonly { readonly reward: number; readonly scores: readonly number[] }[],
  ): Prompt | undefined;
};
