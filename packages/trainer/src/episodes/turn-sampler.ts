import type { Completion, SampleRequest, Sampler } from '@polopt/core';
import { setImmediate } from 'node:timers/promises';

/** Samples one turn of one episode. */
export type SampleTurn = (request: SampleRequest, maxNewTokens: number) => Promise<Completion>;

type Waiting = {
  request: SampleRequest;
  maxNewTokens: number;
  resolve: (completion: Completion) => void;
};

/** What a lower limit would have given, since no token depends on later ones. */
const cutTo = (
  limit: number,
  { tokens, logProbs, entropies, truncated }: Completion,
): Completion => ({
  tokens: tokens.slice(0, limit),
  logProbs: logProbs.slice(0, limit),
  entropies: entropies?.slice(0, limit),
  truncated: truncated || tokens.length > limit,
});

/**
 * Lets each episode ask for its next turn whenever it is ready, and samples all that are waiting as
 * one batch. A slow tool therefore holds up no other episode. One failure fails every later turn.
 */
export function turnSampler(sampler: Pick<Sampler, 'sample'>, temperature: number): SampleTurn {
  const waiting: Waiting[] = [];
  let last = Promise.resolve();

  async function serve(): Promise<void> {
    if (waiting.length === 0) return;
    // Episodes whose tools answer at once have all asked again by then.
    await setImmediate();
    const batch = waiting.splice(0);
    const requests = batch.map(({ request }) => request);
    const maxNewTokens = Math.max(...batch.map((each) => each.maxNewTokens));
    const completions = await sampler.sample(requests, { maxNewTokens, temperature });
    batch.forEach((each, row) =>
      each.resolve(cutTo(each.maxNewTokens, completions[row] as Completion)),
    );
  }

  return (request, maxNewTokens) =>
    new Promise((resolve, reject) => {
      waiting.push({ request, maxNewTokens, resolve });
      last = last.then(serve);
      last.catch(reject);
    });
}
