/** `polopt sft` and `polopt dpo`, which learn from replies that the data gives. */
import { divergences, forms } from '@polopt/algorithms/internal';
import { trainDpo, trainSft } from '@polopt/trainer';
import { lessonSchema } from '@polopt/trainer/internal';
import { Command } from 'commander';
import { z } from 'zod';

import { addFlags, modelFields, required, withoutDefaults } from '../config/flags.js';
import {
  anchored,
  configHelp,
  gatherConfig,
  startedBy,
  trainFields,
} from '../config/train-config.js';
import { say } from '../terminal/terminal.js';
import { checkOut, follow } from '../workload/follow.js';
import { planPolicy } from '../workload/plan.js';
import { readExamples } from '../workload/prompt-files.js';
import { placeOf, startBackend } from '../workload/start-backend.js';

const shared = z.object(trainFields).pick({
  ...{
    server: true,
    tokenizer: true,
    full: true,
    loraRank: true,
    loraAlpha: true,
    loraTargets: true,
  },
  ...{
    data: true,
    eval: true,
    evalShare: true,
    encoding: true,
    promptColumn: true,
    promptTemplate: true,
    system: true,
  },
  ...{ out: true, resume: true, onEvent: true },
}).shape;

const sftFields = {
  ...modelFields,
  ...shared,
  data: shared.data.meta({
    value: 'FILE',
    description: 'a file of examples, each with a "prompt" and a "completion", or with "messages"',
  }),
  answerColumn: trainFields.answerColumn.meta({
    value: 'NAME',
    description: 'the column with the reply, where there is no "completion" (default: answer)',
  }),
  ...lessonSchema.shape,
};
const dpoSettings = {
  learningRate: lessonSchema.shape.learningRate
    .unwrap()
    .default(5e-5)
    .describe('the peak learning rate of AdamW'),
  beta: z
    .number()
    .positive()
    .default(0.1)
    .describe('the higher it is, the nearer the model stays to the one it started from'),
  form: z
    .enum(Object.keys(forms) as (keyof typeof forms)[])
    .default('sigmoid')
    .describe(`the loss of a pair: ${Object.keys(forms).join(', ')}`),
  divergence: z
    .enum(Object.keys(divergences) as (keyof typeof divergences)[])
    .optional()
    .describe(
      `what holds the model near its start: ${Object.keys(divergences).join(', ')} (default: reverseKl)`,
    ),
  tau: z
    .number()
    .positive()
    .optional()
    .describe('for discopop, how sharply it passes from one loss to the other (default: 0.05)'),
  tailWeight: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("the weight of tokens past the length of a pair's shorter reply (default: 1)"),
  labelSmoothing: z
    .number()
    .min(0)
    .lt(0.5)
    .default(0)
    .describe('the chance that a preference is the wrong way round'),
};
const { answerColumn, ...common } = sftFields;
const dpoFields = {
  ...common,
  data: shared.data.meta({
    value: 'FILE',
    description: 'a file of examples, each with a "prompt", a "chosen" reply and a "rejected" one',
  }),
  ...dpoSettings,
};

const kinds = {
  sft: {
    fields: sftFields,
    train: trainSft,
    purpose: 'teach a model the replies in a file, by supervised fine-tuning',
  },
  dpo: {
    fields: dpoFields,
    train: trainDpo,
    purpose: 'teach a model to prefer one reply to another, by DPO',
  },
};

async function teach(
  kind: keyof typeof kinds,
  { config: file, ...flags }: { config?: string },
): Promise<void> {
  const { fields, train } = kinds[kind];
  const config = await gatherConfig(
    {
      command: `polopt ${kind}`,
      schema: withoutDefaults(fields as typeof sftFields),
      file: 'run.json',
      stored: async (out, given) => {
        const { steps, epochs, ...others } =
          (await startedBy(kind, fields, out, given))?.origin ?? {};
        // A new length replaces the old, however that was given.
        return 'steps' in given || 'epochs' in given ? others : { ...others, steps, epochs };
      },
    },
    flags,
    file,
  );
  await checkOut(config);
  const model = required(config.model, '--model');
  const examples = await readExamples(required(config.data, '--data'), config);
  const loadPolicy = planPolicy(model, config);
  const active = await startBackend(config.backend, { deviceMemory: config.deviceMemory });
  const loaded = await loadPolicy();
  say(
    `Training ${String(loaded.policy.description.model)} with ${kind} on ${placeOf(active, config.server)}.`,
  );

  const settings = Object.entries<unknown>(config).filter(
    ([key, value]) => value !== undefined && (key in lessonSchema.shape || key in dpoSettings),
  );
  const origin = { command: kind, ...anchored(config) };
  await follow(kind, config, (run) =>
    train({
      ...loaded,
      ...examples,
      ...Object.fromEntries(settings),
      ...run,
      device: active.device,
      origin,
    }),
  );
}

const commandFor = (kind: keyof typeof kinds) => (): Command =>
  addFlags(new Command(kind), kinds[kind].fields)
    .description(kinds[kind].purpose)
    .option('--config <FILE>', configHelp)
    .action((flags: object) => teach(kind, flags));

/** `polopt sft` */
export const sftCommand = commandFor('sft');

/** `polopt dpo` */
export const dpoCommand = commandFor('dpo');
