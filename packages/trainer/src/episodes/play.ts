/** Plays episodes: the model and the environment take turns until one of them, or a limit, ends it. */
import { type Policy, PoloptError, type SampleSettings, type Sampler } from '@polopt/core';
import { beforeStop, deriveSeed, messageOf } from '@polopt/core/internal';
import pMap from 'p-map';

import { quote } from '../rewards/rewards.js';
import type { Attempt } from '../sampling/problems.js';
import type { Episodes } from './environment.js';
import { encodePromptWithin, encodeWithin } from './room.js';
import { Session } from './session.js';
import { type Episode, type Exchange, tokensOf, transcribe } from './transcript.js';
import { type SampleTurn, turnSampler } from './turn-sampler.js';

type Stage = {
  policy: Policy;
  episodes: Episodes;
  sampleTurn: SampleTurn;
  settings: SampleSettings;
};

type Played = Attempt & Pick<Episode, 'failure'>;

/** The ids of the prompt that `reset` chose, or else of the example's. */
async function opening(
  policy: Policy,
  session: Session,
  attempt: Attempt,
): Promise<readonly number[]> {
  const { prompt } = await session.reset();
  if (prompt === undefined) return attempt.promptTokens;
  const tokens = encodePromptWithin(policy, prompt, attempt.templateOptions);
  if (tokens?.length) return tokens;
  throw new PoloptError(
    'ENVIRONMENT_FAILED',
    `The environment's reset gave a prompt of ${tokens ? 'no' : `over ${policy.maxLength - 1}`} tokens, and the model takes 1 to ${policy.maxLength - 1}.`,
  );
}

async function play(stage: Stage, session: Session, attempt: Attempt): Promise<Episode> {
  const { policy, episodes, sampleTurn } = stage;
  const { maxNewTokens, stop } = stage.settings;
  const exchanges: Exchange[] = [];
  const outcome: { failure?: string } = {};
  // Even an episode that fails to start takes one turn, so that no row of a batch is empty.
  const promptTokens = await opening(policy, session, attempt).catch((error: unknown) => {
    outcome.failure = messageOf(error);
    return attempt.promptTokens;
  });
  const longest = Math.min(episodes.maxEpisodeTokens, policy.maxLength - promptTokens.length);

  for (let turn = 1; ; turn++) {
    const earlier = tokensOf(exchanges);
    const request = { prompt: [...promptTokens, ...earlier], seed: deriveSeed(attempt.seed, turn) };
    const completion = await sampleTurn(request, Math.min(maxNewTokens, longest - earlier.length));
    const { tokens, truncated } = completion;
    const response = beforeStop(policy.decode(tokens), stop);
    const end = (reward: number, cutOff: boolean): Episode => ({
      ...transcribe([...exchanges, { completion, response, reward, added: [] }]),
      promptTokens,
      truncated: cutOff,
      state: session.state,
      ...outcome,
    });
    if (outcome.failure !== undefined) return end(0, truncated);

    try {
      const { observation, reward, done } = await session.step({ response, truncated, turn });
      if (done || !observation) return end(reward, truncated);
      const { content } = observation;
      const added = encodeWithin(
        longest - earlier.length - tokens.length,
        content.length,
        (most) =>
          policy.encodeTurn?.(
            tokens,
            { ...observation, content: content.slice(0, most) },
            attempt.templateOptions,
          ) ?? [],
      );
      if (turn === episodes.maxTurns || !added) return end(reward, true);
      exchanges.push({ completion, response, reward, added, observation: content });
    } catch (error) {
      outcome.failure = messageOf(error);
      return end(0, truncated);
    }
  }
}

/** One episode for each attempt, in order, with up to `concurrentEpisodes` under way at once. */
export async function playEpisodes(
  { policy, episodes }: Pick<Stage, 'policy' | 'episodes'>,
  sampler: Pick<Sampler, 'sample'>,
  attempts: readonly Attempt[],
  settings: SampleSettings,
): Promise<Episode[]> {
  const stage = { policy, episodes, settings, sampleTurn: turnSampler(sampler, settings) };
  return pMap(
    attempts,
    (attempt) => {
      const { example, seed, groupSeed = seed } = attempt;
      const session = new Session(episodes, { example, seed: groupSeed });
      return play(stage, session, attempt).finally(() => session.close());
    },
    { concurrency: episodes.concurrentEpisodes },
  );
}

/** Says how many episodes failed, and why the first did; nothing if none did. */
export function describeFailures(samples: readonly Played[]): string | undefined {
  const failed = samples.filter(({ failure }) => failure !== undefined);
  const [first] = failed;
  return (
    first &&
    `${failed.length} of ${samples.length} episodes failed, and are left unscored. The first, for the prompt ${quote(first.example)}: ${first.failure ?? ''}`
  );
}

/** Throws if every episode failed, since the fault is then most likely the environment's own. */
export function checkSomePlayed(samples: readonly Played[]): void {
  if (samples.some(({ failure }) => failure === undefined)) return;
  throw new PoloptError('ENVIRONMENT_FAILED', describeFailures(samples) ?? '');
}
