import { PoloptError } from '@polopt/core';
import { parse, suggest } from '@polopt/core/internal';
import { loadRewardModel } from '@polopt/lm';
import {
  choiceReward,
  type Example,
  exactReward,
  formatReward,
  mathReward,
  numberReward,
  type Reward,
} from '@polopt/trainer';
import { judgeFrom, markedAnswer, nameRewards, settingsSchema } from '@polopt/trainer/internal';
import { statSync } from 'node:fs';
import { parse as parsePath, resolve } from 'node:path';
import { z } from 'zod';

import { readConfig } from '../config/config-file.js';
import { anchorModel } from '../config/model-specs.js';
import { note } from '../terminal/terminal.js';
import { stoppable, stoppableColumns } from './loops.js';
import { hashModules, importDefault } from './user-module.js';

const builtIn = new Map<string, (examples: readonly Example[]) => Reward>([
  [
    'exact',
    (examples) => {
      const choices = examples.flatMap(({ answer }) => answer ?? []);
      return exactReward(choices.length > 0 ? { choices } : {});
    },
  ],
  ['number', numberReward],
  ['math', mathReward],
  ['choice', choiceReward],
  ['format', () => formatReward()],
]);

function split(spec: string): { source: string; weight: string | undefined } {
  const [, source = spec, weight] = /^(.+):(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)$/.exec(spec) ?? [];
  return { source, weight };
}

/** The parts of `judge:FILE` or of `model:ID#LABEL`. Another source has none. */
const partsOf = (source: string): Partial<Record<'file' | 'model' | 'label', string>> =>
  /^(?:judge:(?<file>.+)|model:(?<model>.+?)(?:#(?<label>[^#/\\]+))?)$/.exec(source)?.groups ?? {};

const isModule = (source: string): boolean =>
  !builtIn.has(source) && Object.keys(partsOf(source)).length === 0;

/** The spec with an absolute path, so that a run resumes from any working folder. */
export function anchorReward(spec: string): string {
  const { source } = split(spec);
  const { file, model } = partsOf(source);
  if (file) return `judge:${resolve(file)}${spec.slice(source.length)}`;
  if (model) return `model:${anchorModel(model)}${spec.slice(`model:${model}`.length)}`;
  return isModule(source) ? resolve(spec) : spec;
}

/** A hash of each reward module's own file, by its name, from which to tell that it was edited. */
export const hashRewardModules = (specs: string | readonly string[] = []): Record<string, string> =>
  hashModules(
    [specs]
      .flat()
      .map((spec) => split(spec).source)
      .filter(isModule),
  );

function moduleAt(path: string): string {
  const refuse = (problem: string): never => {
    throw new PoloptError('INVALID_OPTION', `--reward: "${path}" ${problem}`);
  };
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) {
    refuse(
      `is neither a built-in reward nor a file. ${suggest(path, [...builtIn.keys(), 'judge:FILE', 'model:ID'])}`,
    );
  }
  if (found?.isDirectory())
    refuse(`is a folder. Name a module's file, or for a reward model write model:${path}.`);
  if (/\.(json|ya?ml)$/i.test(path)) refuse(`is no module. For a judge, write judge:${path}.`);
  return path;
}

/** The rewards that a module exports. `timeout` is in seconds. */
async function importRewards(path: string, timeout: number): Promise<Reward[]> {
  const example = '({ completion, answer }) => …';
  const exported = await importDefault(path, {
    timeout,
    code: 'REWARD_FAILED',
    example,
    limitedBy: 'rewardTimeout',
  });
  const rewards = nameRewards(exported, `The default export of ${path}`, parsePath(path).name);
  return rewards.map(
    ({ score, scoreBatch, isWellFormed, answerOf, check, readAnswer, ...rest }) => ({
      ...rest,
      score: stoppable(score, timeout),
      scoreBatch: scoreBatch && stoppable(scoreBatch, timeout),
      isWellFormed: isWellFormed && stoppable(isWellFormed, timeout),
      answerOf: answerOf && stoppable(answerOf, timeout),
      ...stoppableColumns(rest, timeout),
      check: check && stoppable(check, timeout),
      readAnswer: readAnswer && stoppable(readAnswer, timeout),
    }),
  );
}

/** Worked solutions that end in `#### 18` call for a worked response, which `exact` would not take. */
const defaultReward = (examples: readonly Example[]): string =>
  examples.every(({ answer }) => /\d/.test(markedAnswer(answer) ?? '')) ? 'number' : 'exact';

/** The judge that a file describes. Its name in the log is the file's, unless it gives one. */
async function readJudge(path: string): Promise<Reward> {
  const expected = 'A judge file is one object, with "url", "model", "rubric" and "scale".';
  const options = parse(path, z.looseObject({}, expected), await readConfig(path, expected));
  return judgeFrom(path, { name: parsePath(path).name, ...options }, (message) =>
    note(`warning: ${message}`),
  );
}

async function planReward(
  source: string,
  examples: readonly Example[],
  timeout: number,
): Promise<Reward[] | (() => Promise<Reward>)> {
  const { file, model, label } = partsOf(source);
  if (model) return () => loadRewardModel(model, { label, onProgress: note });
  if (file) return [await readJudge(file)];
  const make = builtIn.get(source);
  return make ? [make(examples)] : importRewards(moduleAt(source), timeout);
}

/**
 * Reads at once the files that `--reward` names, and gives the function that loads any model on the
 * active backend. `timeout` is that of `--reward-timeout`.
 */
export async function planRewards(
  specs: string | readonly string[] | undefined,
  examples: readonly Example[],
  timeout = settingsSchema.shape.rewardTimeout.parse(undefined),
): Promise<() => Promise<Reward[]>> {
  const plans: [Awaited<ReturnType<typeof planReward>>, number][] = [];
  for (const { source, weight = 1 } of [specs ?? defaultReward(examples)].flat().map(split)) {
    plans.push([await planReward(source, examples, timeout), Number(weight)]);
  }
  return async () => {
    const rewards: Reward[] = [];
    for (const [plan, weight] of plans) {
      const own: Reward[] = Array.isArray(plan) ? plan : [await plan()];
      rewards.push(...own.map((reward) => ({ ...reward, weight: weight * (reward.weight ?? 1) })));
    }
    return rewards;
  };
}

/** The rewards that `--reward` names, apart from reward models, which need a backend. */
export async function loadRewards(
  specs: string | readonly string[] | undefined,
  examples: readonly Example[],
): Promise<Reward[]> {
  const others = specs && [specs].flat().filter((spec) => !partsOf(spec).model);
  return (await planRewards(others, examples))();
}
