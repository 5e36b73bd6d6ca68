/** What a step is: its traits, and a hook for each stage at which it acts. */
import type { z } from 'zod';

import type { RolloutFields, Tensors } from '../batch/batch.js';
import type { Setup } from './setup.js';
import type { LossHooks, PrepareHooks, Stage } from './stages.js';

/** What a step's `advise` is given. */
export type AdviceContext = Setup & {
  /** Whether every update sees the weights that gave `oldLogProbs`, so that their ratio is 1. */
  readonly onPolicy: boolean;
  /** All the steps of the algorithm. */
  readonly steps: readonly Step[];
};

/** What a step says of itself, apart from its hooks. */
export type StepTraits<
  Needs extends string = string,
  Outputs extends string = string,
  Optional extends string = string,
  Provides extends string = string,
  State = unknown,
> = {
  /** Unique within an algorithm. It keys the step's state and names it in errors. */
  readonly name: string;
  /** Its settings, for {@link describe}. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** The columns that it reads, beyond those that every hook gets. It sees no others. */
  readonly needs?: readonly Needs[];
  /** Columns that it reads if they are there. */
  readonly optional?: readonly Optional[];
  /** The differentiable model outputs that it reads besides `logProbs`, each `[B,T]`. */
  readonly outputs?: readonly Outputs[];
  /**
   * For each of its outputs that scores another sequence than the response, the column in `needs` that
   * is that sequence's mask. Both are `[B,S]`, and the response's mask applies to neither.
   */
  readonly outputMasks?: Readonly<Record<string, NoInfer<Needs>>>;
  /** Columns that its `prepare` hooks add to the batch. */
  readonly provides?: readonly Provides[];
  /**
   * Those of its columns whose second axis is not time. Any other `[B,T]` column reaches its hooks
   * with zeros at masked positions.
   */
  readonly rowFields?: readonly NoInfer<Needs | Optional | Provides>[];
  /** State that it carries from one `prepare` to the next. It may hold tensors. */
  readonly state?: { readonly schema: z.ZodType<State>; readonly initial: NoInfer<State> };
  /** Whether tokens that its gate rejects leave the denominator. By default they stay in it. */
  readonly rejectedLeaveCount?: boolean;
  /** Whether micro-batches must keep groups whole. */
  readonly wholeGroups?: boolean;
  /** Whether its loss needs all the rows of a mini-batch together, which is then never split. */
  readonly wholeBatches?: boolean;
  /** Whether its estimator works with one response per prompt. */
  readonly needsNoGroups?: boolean;
  /**
   * Whether it can give advantages to a group whose rewards are all equal, as a critic or whitening
   * over the batch does. PIPO then replays the advantages as they are.
   */
  readonly uncentered?: boolean;
  /** Whether it learns without the given rewards, so that a trainer may take data with no answers. */
  readonly needsNoRewards?: boolean;
  /** Whether a trainer should sample more prompts, to make up for groups that it does not select. */
  readonly refill?: boolean;
  /** Says, for {@link advise}, why it can have no effect in a training loop and what to change. */
  readonly advise?: (context: AdviceContext) => string | undefined;
  /**
   * For a step that depends on the others, as FIPO does on the surrogate's dual clip. Whenever the
   * algorithm changes, the result takes the step's place. It must have the same name and needs.
   */
  readonly adapt?: (steps: readonly Step[]) => { readonly step: Step };
};

/** The argument of {@link defineStep}: traits, and a hook for each stage at which the step acts. */
export type StepDefinition<
  Needs extends string,
  Outputs extends string,
  Optional extends string,
  Provides extends string,
  State,
  Measured extends string,
> = StepTraits<Needs, Outputs, Optional, Provides, State> & {
  /**
   * Scalars that the step wants as numbers. It runs on the input and state of each of the step's `prepare`
   * hooks, just before the hook, which lets hooks stay synchronous on every backend.
   */
  readonly measure?: (
    rollouts: NoInfer<RolloutFields & Tensors<Needs> & Partial<Tensors<Optional>>>,
    state: NoInfer<State>,
  ) => Tensors<Measured>;
} & PrepareHooks<
    NoInfer<Tensors<Needs> & Partial<Tensors<Optional>>>,
    NoInfer<Provides>,
    NoInfer<State>,
    NoInfer<Measured>
  > &
  NoInfer<LossHooks<Tensors<Needs | Provides> & Partial<Tensors<Optional>>, Tensors<Outputs>>>;

/** A step as an algorithm holds it. Make one with {@link defineStep}. */
export type Step<Needs extends string = string, Outputs extends string = string> = StepTraits<
  Needs,
  Outputs
> &
  PrepareHooks<unknown, never, unknown, string> &
  LossHooks & {
    /** Scalars that its `prepare` hooks get as numbers. */
    readonly measure?: (rollouts: RolloutFields, state: unknown) => Tensors<string>;
  };

/** Whether a step reads a column, as one that it needs or as an optional one. */
export const readsField = ({ needs = [], optional = [] }: Step, field: string): boolean =>
  needs.includes(field) || optional.includes(field);

/** A step that acts at this stage. */
export type StepAt<At extends Stage> = Step & Required<Pick<Step, At>>;

/** A selection that a trainer refills judges what the other selections leave. */
export const runsLast = ({ refill = false }: Step, stage: Stage): boolean =>
  refill && stage === 'select';
