/** The trainer's side of a {@link Curriculum}: it answers its questions, and checks what it returns. */
import { type Curriculum, PoloptError, type PromptOutcome } from '@polopt/core';
import { callable, deriveSeed, inPieces, parse } from '@polopt/core/internal';
import { z } from 'zod';

import { type Course, type Job, streams } from '../job.js';
import { limits, thousands } from '../limits.js';
import type { Problem } from './problems.js';
import { scoreRows } from '../step/rollouts.js';
import type { CourseProgress, Progress } from '../progress.js';
import type { Recall } from '../run-folder/measurements.js';
import { isRight, meanEntropy, meanOf, type Sample, sampleAndJudge, tokensIn } from './samples.js';
import { shareDone } from '../step/schedule.js';

const method = callable();

/** The check on the option `curriculum`. */
export const curriculumSchema = z.object(
  {
    name: z.string().min(1),
    options: z.record(z.string(), z.json().optional()).optional(),
    schema: z.instanceof(z.ZodType, { error: 'Expected a zod schema of its state' }),
    check: method.optional(),
    start: method,
    choose: method,
    observe: method,
    roundSize: method.optional(),
    secondTry: method.optional(),
  },
  'Expected a curriculum, such as hive()',
);

const owner = ({ name }: Curriculum, duty: string): string => `${duty} of the curriculum "${name}"`;

const promptsOf = ({ problems }: Course): z.ZodArray<z.ZodInt> =>
  z.array(z.int().nonnegative().lt(problems.length, 'There is no such prompt in the data'));

/** The outcome of each prompt, from groups of `size` responses that lie side by side. */
function outcomesOf(
  prompts: readonly number[],
  samples: readonly Sample[],
  size: number,
): PromptOutcome[] {
  return prompts.map((prompt, group) => {
    const responses = samples.slice(group * size, (group + 1) * size);
    const scored = responses.filter(({ reward }) => reward !== null);
    return {
      prompt,
      rewards: scored.map(({ reward }) => reward ?? 0),
      passRate: meanOf(scored.map(isRight)) ?? null,
      entropy: meanEntropy(responses),
    };
  });
}

type MeasuringEvent =
  | { type: 'measuring'; prompts: number; responses: number }
  | { type: 'measured'; prompts: number; of: number };

/** Gives the curriculum's first state, with the tokens that it sampled for it counted. */
export async function startCourse(
  job: Job,
  progress: Progress,
  {
    signal,
    emit,
    recall,
  }: { signal?: AbortSignal; emit: (event: MeasuringEvent) => unknown; recall: Recall },
): Promise<Progress> {
  const { course, settings } = job;
  if (!course) return progress;
  const { curriculum, problems } = course;
  const { seed, groupSize, promptsPerStep, tokenBudget = Infinity } = settings;
  let [startTokens, groups] = [0, 0];

  async function measure(prompts: readonly number[], responses: number): Promise<PromptOutcome[]> {
    const request = z.object({
      prompts: promptsOf(course as Course),
      responses: z.int().positive(),
    });
    parse(owner(curriculum, 'A measurement'), request, { prompts, responses }, 'INVALID_VALUE');
    await emit({ type: 'measuring', prompts: prompts.length, responses });
    const outcomes: PromptOutcome[] = [];
    // No more responses at once than a step samples, where a group fits in that.
    const atOnce = Math.max(1, Math.floor((promptsPerStep * groupSize) / responses));
    for (const some of inPieces(prompts, atOnce)) {
      signal?.throwIfAborted();
      const attempts = some.flatMap((prompt) => {
        const group = groups++;
        return Array.from({ length: responses }, (_, row) => ({
          ...(problems[prompt] as Problem),
          group,
          seed: deriveSeed(seed, streams.measuring, group, row),
          groupSeed: deriveSeed(seed, streams.environment, streams.measuring, group),
        }));
      });
      const round = await recall(async () => {
        const samples = await sampleAndJudge(job, attempts, settings);
        return { tokens: tokensIn(samples), outcomes: outcomesOf(some, samples, responses) };
      });
      startTokens += round.tokens;
      if (startTokens >= tokenBudget) {
        throw new PoloptError(
          'INVALID_OPTION',
          `The curriculum "${curriculum.name}" spent the whole budget of ${thousands(tokenBudget)} tokens on measuring ${thousands(groups)} of ${thousands(prompts.length)} prompts, before any training. Raise \`tokenBudget\`, or have it measure less.`,
        );
      }
      outcomes.push(...round.outcomes);
      await emit({ type: 'measured', prompts: outcomes.length, of: prompts.length });
    }
    return outcomes;
  }

  const state = await curriculum.start({
    examples: problems.map(({ example }) => example),
    groupSize,
    seed: deriveSeed(seed, streams.curriculum),
    measure,
  });
  const sampledTokens = progress.sampledTokens + startTokens;
  return { ...progress, sampledTokens, course: { state, startTokens } };
}

/** A prompt's first token stands as the prompt and the rest as its response. One token alone gets 0. */
async function promptEntropies(job: Job, course: Course, asked: unknown): Promise<number[]> {
  const { policy, settings } = job;
  const place = owner(course.curriculum, 'A request for entropies');
  const prompts = parse(place, promptsOf(course), asked, 'INVALID_VALUE');
  const rows = [...new Set(prompts)].flatMap((prompt) => {
    const all = course.problems[prompt]?.promptTokens ?? [];
    return all.length > 1 ? { prompt, promptTokens: all.slice(0, 1), tokens: all.slice(1) } : [];
  });
  const found = new Map<number, number>();
  for (const some of inPieces(rows, settings.promptsPerStep * settings.groupSize)) {
    const values = await scoreRows(policy, some, 1, 'entropies');
    some.forEach(({ prompt, tokens }, row) =>
      found.set(prompt, meanOf(values[row]?.slice(0, tokens.length) ?? []) ?? 0),
    );
  }
  return prompts.map((prompt) => found.get(prompt) ?? 0);
}

/** The prompts of one round. `prompts` has their indices in the data, if a curriculum chose them. */
export type Choice = { problems: Problem[]; prompts: number[]; course?: CourseProgress };

/** Up to `count` prompts, the first of which is the run's `position`. With no curriculum, just `count`. */
export async function choosePrompts(job: Job, progress: Progress, count: number): Promise<Choice> {
  const { course, settings, problemAt } = job;
  const { position, step, sampledTokens } = progress;
  if (!course || !progress.course) {
    const problems = Array.from({ length: count }, (_, i) => problemAt(position + i));
    return { problems, prompts: [] };
  }
  const { startTokens } = progress.course;
  // Its own course begins at 0, however much of the budget its measuring took.
  const tokenBudget = settings.tokenBudget && settings.tokenBudget - startTokens;
  const trained = { step, sampledTokens: sampledTokens - startTokens };
  const choice = await course.curriculum.choose(progress.course.state, {
    count,
    done: shareDone(trained, { ...settings, tokenBudget }),
    seed: deriveSeed(settings.seed, streams.curriculum, position),
    promptEntropies: (prompts) => promptEntropies(job, course, prompts),
  });
  const expected = z.object({ prompts: promptsOf(course).min(1).max(count) });
  const { prompts } = parse(
    owner(course.curriculum, 'A choice'),
    expected,
    choice,
    'INVALID_VALUE',
  );
  return {
    problems: prompts.map((prompt) => course.problems[prompt] as Problem),
    prompts,
    course: { state: choice.state, startTokens },
  };
}

/** How many prompts the curriculum wants in the next round of a refilled batch, if it has a view. */
export function roundSize(
  { course }: Job,
  batch: { wanted: number; drawn: number; selected: number },
): number | undefined {
  if (!course?.curriculum.roundSize) return undefined;
  const place = owner(course.curriculum, 'roundSize');
  const size = z.int().positive().max(limits.batchResponses);
  return parse(place, size, course.curriculum.roundSize(batch), 'INVALID_VALUE');
}

/** Tells the curriculum how the groups of a step's `prompts` fared. */
export function reportOutcomes(
  { course, settings }: Job,
  before: CourseProgress | undefined,
  { prompts, samples }: { prompts: readonly number[]; samples: readonly Sample[] },
): { course?: CourseProgress; metrics?: Record<string, number> } {
  if (!course || !before) return {};
  const heard = course.curriculum.observe(
    before.state,
    outcomesOf(prompts, samples, settings.groupSize),
  );
  const expected = z.object({
    state: z.unknown(),
    metrics: z.record(z.string(), z.number()).optional(),
  });
  const place = owner(course.curriculum, 'The result of observe');
  const { state, metrics } = parse(place, expected, heard, 'INVALID_VALUE');
  return { course: { ...before, state }, metrics };
}
