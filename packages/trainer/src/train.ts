/** Reinforcement learning: its options, and all that is checked before a run. */
import { advise, type Algorithm, type Curriculum, type Policy } from '@polopt/core';
import { checkAlgorithm, parse } from '@polopt/core/internal';
import { z } from 'zod';

import { adviseOnColumns, planSupply, reads } from './columns/plan.js';
import { checkDataColumns } from './columns/supply.js';
import { scoreFields, scoresOf, scoreTokensOf } from './columns/written-scores.js';
import { allRewards } from './episodes/credit.js';
import { type Environment, toEpisodes } from './episodes/environment.js';
import { evaluateProblems } from './evaluate.js';
import { checkBatchSize, checkGroupSize, orderProblems, setupOf } from './job.js';
import type { Example } from './prompts/example.js';
import type { Rewards } from './rewards/rewards.js';
import {
  checkWatching,
  given,
  identityOf,
  type Plan,
  type RunOptions,
  runPlan,
  runSchema,
} from './run.js';
import type { Summary } from './run-folder/summary.js';
import { weightsOf } from './run-folder/weights.js';
import { adviseOnStaleness, checkCanSampleAhead } from './sampling/ahead.js';
import { curriculumSchema } from './sampling/curriculum.js';
import { adviseOnTools, type Problem, toProblems } from './sampling/problems.js';
import {
  assignTeachers,
  checkTeachers,
  describeTeachers,
  type Teachers,
} from './sampling/teachers.js';
import { checkSecondTries } from './sampling/second-try.js';
import { hasViews, withViews } from './sampling/views.js';
import { settingsSchema, type TrainSettings } from './settings.js';
import { rowColumns } from './step/row-columns.js';
import { adviseOnRounding } from './step/sampler-gap.js';

/** The argument of {@link train}. */
export type TrainOptions<Model extends Policy = Policy> = TrainSettings &
  RunOptions<Model> & {
    /** It may read only those outputs of the model that the policy's type lists. */
    readonly algorithm: Algorithm<string, Model['outputs'][number]>;
    /** Required, unless an `environment` gives the rewards. */
    readonly rewards?: Rewards;
    /** Makes each response an episode of several turns. Its reward follows any `rewards`. */
    readonly environment?: Environment;
    /** For distillation: one teacher, or several by the names in the examples' `teacher` column. */
    readonly teachers?: Teachers;
    /** Chooses the prompts of each step. By default they come in shuffled passes over the data. */
    readonly curriculum?: Curriculum;
  };

const optionsSchema = settingsSchema.extend({
  ...runSchema.shape,
  algorithm: given,
  rewards: given.optional(),
  environment: given.optional(),
  teachers: given.optional(),
  curriculum: curriculumSchema.optional(),
});

/** Checks all that can be checked before any work. It writes nothing. */
export function planRun(options: TrainOptions): Plan {
  const settings = z.object(settingsSchema.shape).parse(parse('train', optionsSchema, options));
  const { policy, algorithm, data, evalData, teachers, curriculum } = options;
  checkAlgorithm('train', algorithm);
  checkTeachers(algorithm, teachers);
  checkGroupSize(algorithm, settings.groupSize);
  checkWatching(settings, options);
  const episodes = toEpisodes(options.environment, policy, settings);
  const judged = { policy, episodes, rewards: allRewards(options.rewards, episodes) };
  const mayLackAnswers = algorithm.steps.some((step) => step.needsNoRewards);
  const encode = (examples: readonly Example[]): Problem[] =>
    toProblems('The training data', examples, judged, settings.maxNewTokens, mayLackAnswers);
  const plain = encode(data);
  const comparesViews = reads(algorithm, 'viewIds') && data.some(hasViews);
  const own = comparesViews ? withViews(plain, settings.groupSize, encode) : plain;
  const scores = scoresOf(algorithm);
  const supply = planSupply({ ...judged, algorithm }, data, [
    ...Object.keys(rowColumns).filter((name) => name !== 'viewIds' || comparesViews),
    ...(scores ? scoreFields : []),
  ]);
  checkDataColumns(supply, plain, policy, scores);
  const scoreTokens = scores && scoreTokensOf(policy, scores, (data[0] as Example).prompt);
  const problems = teachers ? assignTeachers(own, teachers, policy, settings.maxNewTokens) : own;
  checkBatchSize(settings, problems, episodes);
  curriculum?.check?.({ examples: data, groupSize: settings.groupSize });
  const problemAt = orderProblems(problems, settings.seed);
  const course = curriculum && { curriculum, problems };
  const job = { ...judged, algorithm, settings, problemAt, course, supply, scoreTokens };
  checkCanSampleAhead(job);
  checkSecondTries(job);
  const heldOut =
    evalData && toProblems('The held-out data', evalData, judged, settings.maxNewTokens);
  const decoding = { ...settings, temperature: 0, passTemperature: settings.temperature };
  const idleTeachers = teachers && !reads(algorithm, 'teacherLogProbs');
  return {
    job,
    warnings: [
      ...advise(algorithm, setupOf(job)),
      ...adviseOnStaleness(job),
      ...adviseOnRounding(job),
      ...adviseOnColumns(judged.rewards, supply),
      ...adviseOnTools(policy, problems),
      ...(idleTeachers
        ? [`\`teachers\` has no effect: no step of ${algorithm.name} distils.`]
        : []),
    ],
    test: heldOut && ((signal) => evaluateProblems(job, heldOut, decoding, signal)),
    identity: {
      ...identityOf(job, options),
      rewards: judged.rewards.map(({ name, weight, fingerprint }) => ({
        name,
        weight,
        fingerprint,
      })),
      environment: episodes && true,
      teachers: teachers && describeTeachers(teachers),
      ...(teachers && {
        weights: { policy: weightsOf(policy), teachers: describeTeachers(teachers, weightsOf) },
      }),
      curriculum: curriculum && { name: curriculum.name, options: curriculum.options },
    },
  };
}

/**
 * Trains a policy by reinforcement learning: at each step it samples a group of responses for each of
 * several prompts, scores them, and updates the policy with the algorithm's loss.
 *
 * `out` gets `metrics.jsonl`, `completions.jsonl`, `summary.json`, checkpoints and the trained model.
 * A run that is stopped in any way continues with `resume`, exactly as it would have gone on
 * if `maxStaleness` is 0.
 */
export async function train<Model extends Policy>(options: TrainOptions<Model>): Promise<Summary> {
  return runPlan(planRun(options), options);
}
