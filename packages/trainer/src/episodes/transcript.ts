import type { Completion } from '@polopt/core';

import type { Turn } from './environment.js';

/** A whole episode as one response. Its `logProbs` and `entropies` are 0 on the environment's tokens. */
export type Episode = Completion & {
  readonly promptTokens: readonly number[];
  /** For each token, whether the model wrote it. */
  readonly written: readonly boolean[];
  /** For each token, the reward of the turn that it ends, or 0. */
  readonly turnRewards: readonly number[];
  readonly turns: readonly Turn[];
  /** How many tokens the model wrote in each turn. */
  readonly turnLengths: readonly number[];
  /** The environment's last state. */
  readonly state?: unknown;
  /** Why it ended early. Such an episode is left unscored. */
  readonly failure?: string;
};

/** A response, and the ids that the environment added after it. */
export type Exchange = Turn & {
  readonly completion: Completion;
  readonly added: readonly number[];
};

/** The ids so far. They are only ever joined, since text that is encoded again may give other ids. */
export const tokensOf = (exchanges: readonly Exchange[]): number[] =>
  exchanges.flatMap(({ completion, added }) => [...completion.tokens, ...added]);

/** Lays the turns of an episode end to end. */
export function transcribe(
  exchanges: readonly Exchange[],
): Omit<Episode, 'promptTokens' | 'truncated'> {
  const column = (own: (exchange: Exchange) => readonly number[]): number[] =>
    exchanges.flatMap((exchange) => [...own(exchange), ...exchange.added.map(() => 0)]);
  return {
    tokens: tokensOf(exchanges),
    logProbs: column(({ completion }) => completion.logProbs),
    ...(exchanges.every(({ completion }) => completion.entropies) && {
      entropies: column(({ completion }) => completion.entropies ?? []),
    }),
    written: column(({ completion }) => completion.tokens.map(() => 1)).map(Boolean),
    turnRewards: column(({ completion: { tokens }, reward }) =>
      tokens.map((_, i) => (i === tokens.length - 1 ? reward : 0)),
    ),
    turnLengths: exchanges.map(({ completion }) => completion.tokens.length),
    turns: exchanges.map(({ response, observation, reward }) => ({
      response,
      observation,
      reward,
    })),
  };
}
