/** Teaches a real model to write the working of word problems, and then trains it on their answers. */
import { grpo } from '@polopt/algorithms';
import { useBackend } from '@polopt/backend';
import { percent, readRun } from '@polopt/experiments/internal';
import { loadPolicy } from '@polopt/lm';
import { loadPrompts, numberReward, train, trainSft } from '@polopt/trainer';
import { program } from 'commander';
import { mean, range } from 'd3-array';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

import { saveFigures, saveTable } from '../results-page.js';
import { workingFor } from './working.js';

const flags = program
  .requiredOption('--data <FILE>', 'word problems whose answers are numbers')
  .requiredOption('--eval <FILE>', 'held-out problems of the same kind')
  .option('--model <ID>', 'a chat model', 'HuggingFaceTB/SmolLM2-135M-Instruct')
  .option('--resume', 'go on from where it was stopped')
  .parse()
  .opts<{ data: string; eval: string; model: string; resume?: boolean }>();

const folder = '.cache/reasoning';
const lessonSettings = { epochs: 1, learningRate: 1e-3 };
const settings = { steps: 200, maxNewTokens: 160, learningRate: 2e-4, evalPoints: 4 };
const stretch = settings.steps / settings.evalPoints;

await useBackend('tensorflow');
if (!flags.resume) rmSync(folder, { recursive: true, force: true });
const [data, evalData] = [await loadPrompts(flags.data), await loadPrompts(flags.eval)];
const lessons = data.flatMap(({ prompt, answer }) => {
  const completion = workingFor(prompt as string, Number(answer));
  return completion ? { prompt, completion } : [];
});

const [taught, out] = [join(folder, 'sft'), join(folder, 'grpo')];
const pupil = await loadPolicy(flags.model);
await trainSft({ ...lessonSettings, policy: pupil, data: lessons, out: taught, resume: true });
pupil.dispose();
const policy = await loadPolicy(join(taught, 'model'));
await train({
  ...settings,
  policy,
  algorithm: grpo({ beta: 0 }),
  rewards: numberReward(),
  data,
  evalData,
  out,
  resume: true,
});

const lines = (await readRun(out))?.lines ?? [];
const stages = range(0, settings.steps + 1, stretch).map((end) => {
  const meanOf = (metric: string): number | undefined =>
    mean(lines.slice(Math.max(1, end - stretch + 1), end + 1), (line) => line[metric]);
  const accuracy = lines[end]?.['eval/accuracy'];
  return {
    end,
    accuracy,
    reward: meanOf('reward'),
    tied: meanOf('frac_reward_zero_std'),
    length: meanOf('completions/mean_length'),
  };
});
await saveFigures('reasoning', {
  model: flags.model,
  lessons: lessons.length,
  lessonSettings,
  settings,
  stages,
});
await saveTable('reasoning', [
  ['After', 'Held-out accuracy', 'Right in training', 'Tied groups', 'Length'],
  ...stages.map(({ end, accuracy, reward, tied, length }) => [
    end === 0 ? '`sft`' : `${end} steps of GRPO`,
    ...[accuracy, reward, tied].map((share) => (typeof share === 'number' ? percent(share) : '–')),
    length?.toFixed(1) ?? '–',
  ]),
]);
