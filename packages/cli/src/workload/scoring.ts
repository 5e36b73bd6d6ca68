/** From `--reward` and `--env` to what scores the responses. */
import { parse } from '@polopt/core/internal';
import type { Environment, Example, TrainOptions } from '@polopt/trainer';
import { defaultLimits, environmentSchema } from '@polopt/trainer/internal';
import { parse as parsePath } from 'node:path';

import { stoppable, stoppableColumns } from './loops.js';
import { planRewards } from './reward-specs.js';
import { importDefault } from './user-module.js';

/** The environment that a module exports. `timeout` is that of `--episode-timeout`. */
async function importEnvironment(
  path: string,
  timeout = defaultLimits.episodeTimeout,
): Promise<Environment> {
  const example = '{ step: ({ response }) => ({ … }) }';
  const exported = await importDefault(path, {
    timeout,
    code: 'ENVIRONMENT_FAILED',
    example,
    limitedBy: 'episodeTimeout',
  });
  parse(`The default export of ${path}`, environmentSchema, exported);
  const environment = exported as Environment;
  return {
    // As with a reward module, so that a run does not resume on another file unnoticed.
    name: environment.name ?? parsePath(path).name,
    reset: environment.reset && stoppable(environment.reset.bind(environment), timeout),
    ...stoppableColumns(environment, timeout),
    step: stoppable(environment.step.bind(environment), timeout),
  };
}

type Flags = {
  reward?: string | string[];
  rewardTimeout?: number;
  env?: string;
  episodeTimeout?: number;
};

/** {@link planRewards}, with any environment. That needs no default reward. */
export async function planScoring(
  { reward, rewardTimeout, env, episodeTimeout }: Flags,
  examples: readonly Example[],
): Promise<() => Promise<Pick<TrainOptions, 'rewards' | 'environment'>>> {
  const load = await planRewards(
    env === undefined ? reward : (reward ?? []),
    examples,
    rewardTimeout,
  );
  if (env === undefined) return async () => ({ rewards: await load() });
  const environment = await importEnvironment(env, episodeTimeout);
  return async () => ({ rewards: await load(), environment });
}
