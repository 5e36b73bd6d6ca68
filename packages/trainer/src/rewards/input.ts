/** What the functions of a reward are given. */
import type { Prompt } from '@polopt/core';

import type { Example } from '../prompts/example.js';

/** One response of an episode, and the environment's answer to it. */
export type Turn = {
  readonly response: string;
  /** What the model saw next, if the episode went on. */
  readonly observation?: string;
  readonly reward: number;
};

/** What a reward judges: a response, beside every column of its example. */
export type RewardInput = {
  readonly prompt: Prompt;
  readonly answer?: unknown;
  /** The response's text. In an episode, that of the last turn. */
  readonly completion: string;
  /** The ids of the tokens that the model wrote. */
  readonly tokens: readonly number[];
  /** Whether the response was cut off at the length limit. */
  readonly truncated: boolean;
  /** In an episode, all its turns. */
  readonly turns?: readonly Turn[];
  /** Set where the prompt, in its template, ends with `<think>`, so that the response has no opening tag. */
  readonly startsInReasoning?: boolean;
  /** The example alone, for a column that one of the names above hides. */
  readonly example: Example;
  readonly [column: string]: unknown;
};

/** What a reward or an environment knows of a response when it supplies its columns. */
export type ColumnInput<State = unknown> = RewardInput & {
  /** The weighted sum of all the rewards, or null if none could judge. */
  readonly reward: number | null;
  /** In an episode, the environment's last state. */
  readonly state: State;
  /** The prompt as the model read it. */
  readonly promptTokens: readonly number[];
  /** All the ids after the prompt, with those that an environment added. */
  readonly responseTokens: readonly number[];
  /** For each of `responseTokens`, whether the model wrote it. */
  readonly written: readonly boolean[];
};
