/** Draws completions from cached keys and values. */
import {
  type Completion,
  PoloptError,
  type SampleRequest,
  type SampleSettings,
} from '@polopt/core';
import {
  attempt,
  largestTensor,
  deriveSeed,
  pause,
  scoped,
  spellsStop,
  uniformStream,
} from '@polopt/core/internal';

import {
  largestActivation,
  type PassSize,
  splitIntoPasses,
  stagesOf,
  usableLength,
} from '../memory/batching.js';
import type { Limits } from '../memory/budget.js';
import { at, largest, range } from '../lists.js';
import type { Architecture } from '../model/architecture.js';
import type { Model } from '../model/decoder.js';
import type { Tokenizer } from '../text/tokenizer.js';
import { drawTruncated, type Truncation } from './nucleus.js';
import { type Draft, isOpen, Wave } from './wave.js';

function fitsInMemory(architecture: Architecture, size: PassSize, limits: Limits): boolean {
  const { layers, keyHeads, headWidth, vocabularySize } = architecture;
  const tokens = size.prompts * size.promptLength + size.rows * size.responseLength;
  const inBlock = tokens * 2 * keyHeads * headWidth;
  return (
    inBlock <= Math.min(limits.cached / layers, largestTensor()) &&
    size.rows * vocabularySize <= limits.logits &&
    largestActivation(architecture, { ...size, responseLength: 1 }) <= limits.activation
  );
}

/** The members of one wave after another. Each must have run before the next is asked for. */
function* wavesOf(
  architecture: Architecture,
  drafts: readonly Draft[],
  limits: Limits,
): Generator<Draft[]> {
  const fits = (size: PassSize): boolean => fitsInMemory(architecture, size, limits);
  const asked = drafts.map((draft) => ({ draft, prompt: draft.prompt, limit: draft.limit }));
  for (const endFor of stagesOf(architecture)) {
    for (const { draft, prompt, limit } of asked) {
      draft.prompt = prompt.concat(draft.tokens);
      draft.earlier = draft.tokens.length;
      draft.limit = Math.min(limit, endFor(prompt.length)) - draft.earlier;
    }
    yield* splitIntoPasses(drafts.filter(isOpen), ({ limit }) => limit, fits);
  }
}

/** What ends a response, and how its text is read. */
type Reader = Pick<Tokenizer, 'endTokens' | 'decode'>;
type Draw = [token: number, logProb: number, entropy: number];

/** The wave's next draws, step by step, and within a step for each running draft. */
async function nextDraws(wave: Wave, truncation: Truncation | undefined): Promise<Draw[]> {
  const values = await scoped(async (own) =>
    own(await attempt(() => wave.advance())).data<'float32'>(),
  );
  if (!truncation) {
    const count = values.length / 3;
    return range(count).map((i) => [
      at(values, i),
      at(values, count + i),
      at(values, 2 * count + i),
    ]);
  }
  const width = values.length / wave.running.length;
  return wave.running.map(({ seed, tokens }, row) =>
    drawTruncated(
      values.subarray(row * width, (row + 1) * width),
      truncation,
      uniformStream(deriveSeed(seed, tokens.length))(),
    ),
  );
}

/** Appends the draws to each open draft, and drops those that come after an end. */
function extend(
  drafts: readonly Draft[],
  draws: readonly Draw[],
  hasEnded: (tokens: number[]) => boolean,
): void {
  for (const [place, [token, logProb, entropy]] of draws.entries()) {
    const draft = at(drafts, place % drafts.length);
    if (!isOpen(draft)) continue;
    if (!Number.isFinite(logProb)) {
      throw new PoloptError(
        'NON_FINITE',
        "sample: the model's logits are not finite, so its weights have diverged or are damaged. Lower the learning rate, or load them again.",
      );
    }
    draft.tokens.push(token);
    draft.logProbs.push(logProb);
    draft.entropies.push(entropy);
    draft.ended = hasEnded(draft.tokens);
  }
}

/** Whether a response's newest token is an end, or completes a stop text. */
function endingOf(reader: Reader, stop: readonly string[] = []): (tokens: number[]) => boolean {
  const decode = (tokens: readonly number[]): string => reader.decode(tokens);
  // A token has a byte at least. One more goes in front, since a decoder may drop a first space.
  const recent = largest(stop.map((text) => new TextEncoder().encode(text).length)) + 1;
  return (tokens) =>
    reader.endTokens.includes(at(tokens, tokens.length - 1)) ||
    (spellsStop(tokens.slice(-recent), stop, decode) && spellsStop(tokens, stop, decode));
}

/** One completion per request. Each stops at an end, at the limit or at the model's length. */
export async function sample(
  model: Model,
  requests: readonly SampleRequest[],
  { maxNewTokens, temperature, stop, topK, topP = 1 }: SampleSettings,
  reader: Reader,
  limits: Limits,
): Promise<Completion[]> {
  const { architecture } = model;
  const drafts = requests.map(({ prompt, seed }): Draft => ({
    prompt,
    seed,
    limit: Math.min(maxNewTokens, usableLength(architecture) - prompt.length),
    earlier: 0,
    tokens: [],
    logProbs: [],
    entropies: [],
    ended: false,
  }));
  const truncation =
    temperature > 0 && (topK !== undefined || topP < 1) ? { topK, topP } : undefined;
  const hasEnded = endingOf(reader, stop);
  for (const members of wavesOf(architecture, drafts, limits)) {
    await scoped(async (own) => {
      const wave = own(new Wave(model, members, temperature, !!truncation));
      while (members.some(isOpen)) {
        const draws = await nextDraws(wave, truncation);
        extend(wave.running, draws, hasEnded);
        await pause();
      }
    });
  }
  return drafts.map(({ tokens, logProbs, entropies, ended }) => ({
    tokens,
    logProbs,
    entropies,
    truncated: !ended,
  }));
}
