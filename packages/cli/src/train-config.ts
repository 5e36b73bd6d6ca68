/** The settings of `polopt train`, gathered from a resumed run, a config file and the flags. */
import { parse } from '@polopt/core/internal';
import { parseJson, readRecord, readText, settingsSchema } from '@polopt/trainer/internal';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';

import { dataFields, modelFields, required, textField, withoutDefaults } from './flags.js';
import { recipeAsJson, recipeSchema } from './recipes.js';
import { anchorReward } from './reward-specs.js';

/** Each is a flag, and under this name a key of the config file. */
export const trainFields = {
  ...modelFields,
  ...dataFields,
  eval: textField('FILE', 'held-out prompts, answered before and after training'),
  algorithm: recipeSchema.default('grpo').meta({
    value: 'RECIPE',
    description: 'a recipe and its plug-ins, as in ppo, dapo+gr3+fipo or [{"grpo":{"beta":0}}]',
  }),
  out: textField('DIR', 'the folder of the run (default: a new one under runs/)'),
  resume: z.boolean().optional().describe('continue the run in --out, with its settings'),
  full: z
    .boolean()
    .optional()
    .describe('train every weight, not a LoRA adapter, at a rate of 1e-5'),
  loraRank: z.int().positive().optional().describe('rank of the adapter (default: 8)'),
  loraAlpha: z.number().positive().optional().describe('scale of the adapter (default: 16)'),
  loraTargets: textField('A,B', 'modules to adapt (default: every linear layer of the blocks)'),
  ...settingsSchema.shape,
};

const layerSchema = withoutDefaults(trainFields);

/** What was given. The defaults of the numbers depend on the model, so they are not filled in. */
export type TrainConfig = z.output<typeof layerSchema> & { out: string };

/** The config with absolute paths, as `run.json` keeps it for a resume from any working folder. */
export function anchored({ out, resume, ...config }: TrainConfig): Record<string, unknown> {
  const { model, data, eval: heldOut, reward } = config;
  return {
    ...config,
    algorithm: config.algorithm && recipeAsJson(config.algorithm),
    model: model && existsSync(model) ? resolve(model) : model,
    data: data && resolve(data),
    eval: heldOut && resolve(heldOut),
    reward: reward && [reward].flat().map(anchorReward),
  };
}

async function readConfigFile(path: string): Promise<z.output<typeof layerSchema>> {
  const expected = 'A config file is one JSON object, with keys such as "groupSize".';
  return parse(path, layerSchema, parseJson(path, await readText(path), expected));
}

/** Layers the sources: flags over the config file, and that over what a resumed run stored. */
export async function gatherConfig(flags: object, configFile?: string): Promise<TrainConfig> {
  const given = {
    ...(configFile === undefined ? {} : await readConfigFile(configFile)),
    ...parse('polopt train', layerSchema, flags),
  };
  if (!given.resume) {
    const now = new Date().toISOString().replace(/[:.]/g, '-');
    return { out: join('runs', now), ...given };
  }
  const out = required(given.out, '--out', ' with --resume');
  const record = await readRecord(out);
  const stored = { ...record?.origin, ...record?.settings };
  return {
    ...parse(join(out, 'run.json'), layerSchema, stored, 'INVALID_CHECKPOINT'),
    ...given,
    out,
  };
}
