/** What a user writes to train on episodes of several turns, and the checks on it. */
import { type ChatMessage, type Policy, PoloptError, type Prompt } from '@polopt/core';
import { callable, parse } from '@polopt/core/internal';
import { z } from 'zod';

import { type ColumnSource, sourceFields, sourceRule } from '../columns/source.js';
import type { Example } from '../prompts/example.js';
import type { ColumnInput, Turn } from '../rewards/input.js';

/** What an {@link Environment}'s `reset` is given. */
export type ResetInput = {
  /** The row of the data that the episode is about. */
  readonly example: Example;
  /** For any random choice. The episodes of a group share it, so that they are compared fairly. */
  readonly seed: number;
  /** Aborts when the episode ends, for whatever reason. */
  readonly signal: AbortSignal;
};

/** How an episode starts. */
export type ResetResult<State = unknown> = {
  /** What `step` needs to know of this episode. */
  readonly state?: State;
  /** What the model sees first. By default, the example's prompt. */
  readonly prompt?: Prompt;
};

/** What an {@link Environment}'s `step` is given. */
export type TurnInput<State = unknown> = ResetInput & {
  /** The newest state that `reset` or `step` returned. */
  readonly state: State;
  /** The text that the model has just written. */
  readonly response: string;
  /** Whether that text was cut off at a length limit. */
  readonly truncated: boolean;
  /** The number of this turn, from 1. */
  readonly turn: number;
};

/** The environment's answer to one response. */
export type TurnResult<State = unknown> = {
  /** What the model sees next; text is a user message. With none, the episode ends. */
  readonly observation?: string | ChatMessage;
  /** This turn's reward. The episode gets the sum. Default 0. */
  readonly reward?: number | boolean;
  /** Ends the episode even if there is an observation. */
  readonly done?: boolean;
  /** Replaces the state. */
  readonly state?: State;
};

/**
 * Answers a model's responses, turn by turn. One object serves many episodes at once, so whatever
 * belongs to one episode goes in its `State`. If either function throws, only that episode ends.
 */
export type Environment<State = unknown> = ColumnSource<ColumnInput<State>> & {
  /** Its reward's name in the log. Default `environment`, or with `--env` the file's name. */
  readonly name?: string;
  /** Starts an episode. */
  reset?(input: ResetInput): ResetResult<State> | Promise<ResetResult<State>>;
  /** Answers one response. */
  step(input: TurnInput<State>): TurnResult<State> | Promise<TurnResult<State>>;
};

export type { Turn };

const message = z.looseObject({ role: z.string().min(1), content: z.string() });
const method = callable();

/** The check on an {@link Environment}. */
export const environmentSchema = z
  .object(
    { name: z.string().min(1).optional(), reset: method.optional(), step: method, ...sourceFields },
    'An environment is an object with a "step" function',
  )
  .refine(...sourceRule);

/** Shows what to return, to a function that returned no object. */
const suchAs = (example: string): z.core.$ZodObjectParams => ({
  error: ({ code }) =>
    code === 'invalid_type' ? `Return an object, such as ${example}` : undefined,
});

/** The check on a {@link ResetResult}. */
export const resetSchema = z.strictObject(
  {
    state: z.unknown().optional(),
    prompt: z.union([z.string(), z.array(message).min(1)]).optional(),
  },
  suchAs('{ state }'),
);

/** The check on a {@link TurnResult}. */
export const stepSchema = z.strictObject(
  {
    observation: z
      .union(
        [z.string().transform((content) => ({ role: 'user', content })), message],
        'Expected text, or a message with a role and content',
      )
      .optional(),
    reward: z
      .union(
        [z.number().refine((x) => Number.isFinite(Math.fround(x))), z.boolean().transform(Number)],
        'Expected a finite number, true or false',
      )
      .default(0),
    done: z.boolean().optional(),
    state: z.unknown().optional(),
  },
  suchAs('{ observation } or { reward }'),
);

/** The limits of an episode, where the settings give none. */
export const defaultLimits = {
  maxTurns: 8,
  maxEpisodeTokens: 1024,
  episodeTimeout: 60,
  concurrentEpisodes: 64,
};

/** An environment, and the limits under which it is played. */
export type Episodes = typeof defaultLimits & { readonly environment: Environment };

/** Checks, before any work, that the policy can play the environment, and settles the limits. */
export function toEpisodes(
  environment: Environment | undefined,
  policy: Policy,
  settings: Partial<typeof defaultLimits>,
): Episodes | undefined {
  const keys = Object.keys(defaultLimits) as (keyof typeof defaultLimits)[];
  const given = keys.filter((key) => settings[key] !== undefined);
  if (environment === undefined) {
    if (given.length === 0) return undefined;
    throw new PoloptError(
      'INVALID_OPTION',
      `Without an environment, limits on episodes (${given.join(', ')}) can have no effect. Give \`environment\`, or set none.`,
    );
  }
  parse('environment', environmentSchema, environment);
  if (!policy.encodeTurn) {
    throw new PoloptError(
      'INVALID_OPTION',
      'This policy cannot play episodes. Give it an encodeTurn method, or leave the environment out.',
    );
  }
  const limits = Object.fromEntries(given.map((key) => [key, settings[key]]));
  return { ...defaultLimits, ...limits, environment };
}
