import { alp, grpo, pipe } from '@polopt/algorithms';
import { train, type TrainOptions } from '@polopt/trainer';
import { scratch, untimed } from '@polopt/trainer/testing';
import { expect, test } from 'vitest';

import { embeddedJob } from './job.js';

test('ALP raises held-out accuracy, learns its noise, and resumes as if unbroken', async () => {
  const warmedUp = scratch();
  const starter = embeddedJob(0, () => undefined);
  await starter.initialize!();
  await starter.policy.save(warmedUp);
  starter.policy.dispose();

  async function run(changes: Partial<TrainOptions>) {
    const job = embeddedJob(0, () => undefined);
    const options = {
      ...job,
      initialize: () => job.policy.load(warmedUp),
      algorithm: pipe(grpo(), alp({ noise: { scale: 0.01 } })),
      out: scratch(),
      ...changes,
    };
    const summary = await train(options).finally(() => job.policy.dispose());
    return { ...summary, log: untimed(options.out) };
  }

  const { eval: accuracy, log } = await run({ steps: 30, algorithm: pipe(grpo(), alp()) });
  expect(accuracy.after! - accuracy.before!).toBeGreaterThan(0.1);
  // Sixty updates at a rate of 5e-4 can move ω by about 0.03.
  const moves = ['min', 'max'].map((end) => Math.log(log.at(-1)[`layer_noise/${end}`] / 1e-6));
  expect(Math.max(...moves.map(Math.abs))).toBeGreaterThan(1e-3);

  const brief = { steps: 4, promptsPerStep: 8, miniBatchSize: 32, evalData: undefined };
  const [out, controller] = [scratch(), new AbortController()];
  const onEvent: TrainOptions['onEvent'] = (event) =>
    event.type === 'step' && event.metrics.step === 2 && controller.abort();
  expect((await run({ ...brief, out, onEvent, signal: controller.signal })).steps).toBe(2);
  expect((await run({ ...brief, out, resume: true })).log).toEqual((await run(brief)).log);
});
