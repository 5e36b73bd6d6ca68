import { PoloptError } from '@polopt/core';
import { messageOf, suggest } from '@polopt/core/internal';
import { type Example, exactReward, numberReward, type Reward } from '@polopt/trainer';
import { nameRewards } from '@polopt/trainer/internal';
import { existsSync } from 'node:fs';
import { parse as parsePath, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const builtIn = new Map<string, (examples: readonly Example[]) => Reward>([
  ['exact', (examples) => exactReward({ choices: examples.map(({ answer }) => answer) })],
  ['number', numberReward],
]);

function split(spec: string): { source: string; weight: string | undefined } {
  const [, source = spec, weight] = /^(.+):(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)$/.exec(spec) ?? [];
  return { source, weight };
}

/** The spec with an absolute path, so that a run resumes from any working folder. */
export const anchorReward = (spec: string): string =>
  builtIn.has(split(spec).source) ? spec : resolve(spec);

async function importRewards(path: string): Promise<Reward[]> {
  if (!existsSync(path)) {
    throw new PoloptError(
      'INVALID_OPTION',
      `--reward: "${path}" is neither a built-in reward nor a file. ${suggest(path, [...builtIn.keys()])}`,
    );
  }
  const module = (await import(pathToFileURL(resolve(path)).href).catch((cause: unknown) => {
    throw new PoloptError('REWARD_FAILED', `Cannot load ${path}: ${messageOf(cause)}`, { cause });
  })) as { default?: unknown };
  if (module.default === undefined) {
    throw new PoloptError(
      'REWARD_FAILED',
      `${path} has no default export. Write: export default ({ completion, answer }) => …`,
    );
  }
  return nameRewards(module.default, `The default export of ${path}`, parsePath(path).name);
}

/** The rewards that `--reward` names: each is `exact`, `number` or a module, with an optional weight. */
export async function loadRewards(
  specs: string | readonly string[],
  examples: readonly Example[],
): Promise<Reward[]> {
  const rewards: Reward[] = [];
  for (const { source, weight = 1 } of [specs].flat().map(split)) {
    const make = builtIn.get(source);
    for (const reward of make ? [make(examples)] : await importRewards(source)) {
      rewards.push({ ...reward, weight: Number(weight) * (reward.weight ?? 1) });
    }
  }
  return rewards;
}
