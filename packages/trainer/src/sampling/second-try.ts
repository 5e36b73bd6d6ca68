/** Samples a group again under a prompt that helps, where the curriculum asks for that. */
import { type Curriculum, PoloptError } from '@polopt/core';
import { parse } from '@polopt/core/internal';

import { type Job, streams } from '../job.js';
import { copyOf, exampleSchema, places } from '../prompts/example.js';
import { quote } from '../rewards/rewards.js';
import { drawWith, type Group } from './draw.js';
import { encode, inPlace, type Problem, whyTooLong } from './problems.js';
import { type Sample, tokensIn } from './samples.js';

type Scored = Parameters<NonNullable<Curriculum['secondTry']>>[1];

/** The ids of the prompt that the curriculum would try again under, if any. */
function helpedPrompt(
  { course, policy, settings }: Job,
  { example }: Problem,
  responses: Scored,
): readonly number[] | undefined {
  const place = places.get(example) ?? `The example ${quote(example)}`;
  const given = inPlace(place, () => course?.curriculum.secondTry?.(copyOf(example), responses));
  if (given === undefined) return undefined;
  const owner = `${place}, at its second try`;
  const prompt = parse(owner, exampleSchema.shape.prompt, given, 'INVALID_VALUE');
  const { promptTokens } = encode(policy, { ...example, prompt }, owner);
  const excess = whyTooLong(policy, promptTokens, settings.maxNewTokens);
  if (!excess) return promptTokens;
  throw new PoloptError(
    'INVALID_DATA',
    `${owner}, ${excess}. Shorten its hints, or lower \`maxNewTokens\`.`,
  );
}

/** Refuses, before any work, second tries that could not be made. */
export function checkSecondTries(job: Job): void {
  const { course, episodes, rewards } = job;
  if (!course?.curriculum.secondTry) return;
  if (episodes) {
    throw new PoloptError(
      'INVALID_OPTION',
      `The curriculum "${course.curriculum.name}" changes prompts, which in an episode are the environment's. Leave out \`environment\` or \`curriculum\`.`,
    );
  }
  // A group that fails in every way gets the most help.
  const failure = { reward: -Infinity, scores: rewards.map(() => -Infinity) };
  for (const problem of course.problems) helpedPrompt(job, problem, [failure]);
}

/** The groups of a round, whose first problem is the run's `position`, with those replaced that get a second try. */
export async function withSecondTries(
  job: Job,
  position: number,
  problems: readonly Problem[],
  groups: readonly Group[],
): Promise<readonly Group[]> {
  if (!job.course?.curriculum.secondTry) return groups;
  const helped = problems.flatMap((problem, index) => {
    const responses = (groups[index]?.samples ?? []).flatMap(({ reward, scores }) =>
      reward === null ? [] : { reward, scores: scores.map((score) => score ?? 0) },
    );
    const promptTokens = responses.length > 0 && helpedPrompt(job, problem, responses);
    return promptTokens ? { index, problem, shown: { ...problem, promptTokens, views: [] } } : [];
  });
  if (helped.length === 0) return groups;

  const again = await drawWith(
    job,
    job.policy,
    streams.secondTry,
  )(
    position,
    helped.map(({ shown }) => shown),
  );
  const replaced = [...groups];
  helped.forEach(({ index, problem: { promptTokens } }, i) => {
    const [first, second] = [groups[index], again[i]] as [Group, Group];
    replaced[index] = {
      ...second,
      // The model must learn to give these responses without the help.
      samples: second.samples.map((sample): Sample => ({ ...sample, promptTokens })),
      firstTryTokens: tokensIn([...first.samples, ...first.greedy]),
    };
  });
  return replaced;
}
