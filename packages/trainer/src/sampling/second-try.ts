/** Samples a group again under a prompt that helps, where the curriculum asks for that. */
import { PoloptError } from '@polopt/core';
import { parse } from '@polopt/core/internal';

import { type Job, streams } from '../job.js';
import { copyOf, exampleSchema } from '../prompts/example.js';
import { drawWith, type Group } from './draw.js';
import { encode, type Problem } from './problems.js';
import { type Sample, tokensIn } from './samples.js';

/** Refuses second tries in episodes, whose help could not be taken out of the prompt that `reset` makes. */
export function checkSecondTries({ course, episodes }: Job): void {
  if (!episodes || !course?.curriculum.secondTry) return;
  throw new PoloptError(
    'INVALID_OPTION',
    `The curriculum "${course.curriculum.name}" changes prompts, which in an episode are the environment's. Leave out \`environment\` or \`curriculum\`.`,
  );
}

/** The groups of a round, whose first problem is the run's `position`, with those replaced that get a second try. */
export async function withSecondTries(
  job: Job,
  position: number,
  problems: readonly Problem[],
  groups: readonly Group[],
): Promise<readonly Group[]> {
  const curriculum = job.course?.curriculum;
  if (!curriculum?.secondTry) return groups;
  const owner = `The second try of the curriculum "${curriculum.name}"`;
  const helped = problems.flatMap((problem, index) => {
    const responses = (groups[index]?.samples ?? []).flatMap(({ reward, scores }) =>
      reward === null ? [] : { reward, scores: scores.map((score) => score ?? 0) },
    );
    const given =
      responses.length > 0 ? curriculum.secondTry?.(copyOf(problem.example), responses) : undefined;
    if (given === undefined) return [];
    const prompt = parse(owner, exampleSchema.shape.prompt, given, 'INVALID_VALUE');
    const { promptTokens } = encode(job.policy, { ...problem.example, prompt }, owner);
    return { index, problem, shown: { ...problem, promptTokens, views: [] } };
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
