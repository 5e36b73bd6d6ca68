import { PoloptError } from '@polopt/core';
import { loadPolicy } from '@polopt/lm';
import { type Example, loadPrompts, type Summary, train } from '@polopt/trainer';
import { checkFree, settingsSchema } from '@polopt/trainer/internal';
import { Command } from 'commander';
import { join } from 'node:path';

import { embeddedJob, type Job } from '../embedded/job.js';
import { addFlags, flagOf, required } from '../flags.js';
import { onInterrupt } from '../interrupt.js';
import { ProgressView } from '../progress.js';
import { parseRecipe } from '../recipes.js';
import { loadRewards } from '../reward-specs.js';
import { startBackend } from '../start-backend.js';
import { duration, note, percent, say } from '../terminal.js';
import { anchored, gatherConfig, type TrainConfig, trainFields } from '../train-config.js';
import { trySetup } from './setup.js';

/** Reads the user's files at once, so that a mistake in them shows before a model is downloaded. */
async function usersJob(config: TrainConfig): Promise<() => Promise<Job>> {
  const because = ', unless both --model and --data are left out to run the embedded default';
  const model = required(config.model, '--model', because);
  const { promptColumn, answerColumn, full, loraRank, loraAlpha, loraTargets, seed } = config;
  const read = (path: string): Promise<Example[]> =>
    loadPrompts(path, { promptColumn, answerColumn });
  const data = await read(required(config.data, '--data', because));
  const evalData = config.eval === undefined ? undefined : await read(config.eval);
  const rewards = await loadRewards(config.reward ?? 'exact', [...data, ...(evalData ?? [])]);
  if (full) refuseFlags(config, ['loraRank', 'loraAlpha', 'loraTargets'], 'with --full');

  const targets = loraTargets?.split(',').map((name) => name.trim());
  const lora = !full && { rank: loraRank, alpha: loraAlpha, targets };
  return async () => ({
    policy: await loadPolicy(model, { lora, seed, onProgress: note }),
    data,
    evalData,
    rewards,
    ...(full && { learningRate: 1e-5 }),
  });
}

/** A setting that would have no effect is refused rather than ignored. */
function refuseFlags(config: TrainConfig, keys: (keyof TrainConfig)[], when: string): void {
  const key = keys.find((each) => config[each] !== undefined);
  if (key)
    throw new PoloptError('INVALID_OPTION', `${flagOf(key)} has no effect ${when}. Leave it out.`);
}

async function planJob(config: TrainConfig): Promise<() => Promise<Job>> {
  if (config.model !== undefined || config.data !== undefined) return usersJob(config);
  const unused = [
    'eval',
    'promptColumn',
    'answerColumn',
    'loraRank',
    'loraAlpha',
    'loraTargets',
  ] as const;
  refuseFlags(config, [...unused], 'without --model and --data');
  const rewards = config.reward && (await loadRewards(config.reward, []));
  return () =>
    Promise.resolve({ ...embeddedJob(config.seed ?? 0, say), ...(rewards && { rewards }) });
}

function report(summary: Summary, out: string): void {
  const { steps, tiedSteps, seconds, eval: heldOut } = summary;
  if (summary.status === 'interrupted') {
    return say(`Stopped after step ${steps}. Continue with: polopt train --out ${out} --resume`);
  }
  say(`Trained for ${steps} steps in ${duration(seconds)}. The model is in ${join(out, 'model')}.`);
  if (tiedSteps === steps) {
    note('warning: every group of every step tied, so nothing could be learned from the rewards.');
  }
  say(
    heldOut.before === null || heldOut.after === null
      ? 'No accuracy was measured. Give --eval FILE, or run polopt eval.'
      : `Held-out accuracy: ${percent(heldOut.before)} before, ${percent(heldOut.after)} after.`,
  );
}

type Flags = { config?: string; setup?: boolean };

async function runTraining({ config: configFile, setup, ...flags }: Flags): Promise<void> {
  const config = await gatherConfig(flags, configFile);
  const { out, resume = false } = config;
  const algorithm = parseRecipe(config.algorithm ?? 'grpo');
  const loadJob = await planJob(config);
  await checkFree(out, resume);

  const noNative = setup && (config.backend ?? 'auto') === 'auto' ? await trySetup() : undefined;
  if (noNative) note(`${noNative} Running on wasm.`);
  const { backend, device } = await startBackend(noNative ? 'wasm' : config.backend);
  const job = await loadJob();
  const model = String(job.policy.description.model);
  say(`Training ${model} with ${algorithm.name} on ${backend}: ${device}.`);

  const view = new ProgressView();
  const settings = Object.entries(config).filter(([key]) => key in settingsSchema.shape);
  const summary = await train({
    ...job,
    ...Object.fromEntries(settings),
    algorithm,
    out,
    resume,
    device,
    origin: anchored(config),
    onEvent: view.show,
    signal: onInterrupt(() =>
      view.interject('Finishing this step and saving. Press Ctrl-C again to quit at once.'),
    ),
  }).finally(() => view.close());
  report(summary, out);
}

/** `polopt train` */
export const trainCommand = (): Command =>
  addFlags(new Command('train'), trainFields)
    .description('fine-tune a model; with no --model and --data, train the embedded default')
    .option('--config <FILE>', 'a JSON object of these settings, in camelCase; flags win over it')
    .option('--setup', 'first set up the native backend, if it can be had')
    .action(runTraining);
