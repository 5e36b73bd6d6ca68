import * as tf from '@tensorflow/tfjs';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { grpo, lossAndGradient, pipe, tokenSum } from 'polopt';
import { expect, test, vi } from 'vitest';

const read = (path: string) => readFileSync(join(import.meta.dirname, path), 'utf8');
const list = (folder: string) =>
  readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: 'utf8' });

/** Runs an example, and gives what it logged. */
async function run(name: string) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  await import(`./examples/${name}.ts`);
  const logged = log.mock.calls.flat();
  log.mockRestore();
  return logged;
}

test('the README’s example gives ±(1/√2) over three tokens', async () => {
  const [up, down] = [-1, 1].map((sign) => expect.closeTo((sign * Math.SQRT1_2) / 3, 5));
  expect(await run('first-update')).toEqual([
    [
      [up, up],
      [down, expect.closeTo(0)],
    ],
  ]);
});

test('a model of one’s own learns its task', async () => {
  expect(await run('own-model')).toEqual([[0, 1, 2, 3]]);
});

test('a step of one’s own gates what it says', async () => {
  expect(await run('own-step')).toEqual([['refLogProbs']]);
  const { leash } = await import('./examples/own-step.js');
  const [logProbs, ones] = [tf.tensor([[-1, -1]]), tf.ones([1, 2])];
  const batch = {
    mask: ones,
    advantages: ones,
    oldLogProbs: logProbs,
    refLogProbs: tf.tensor([[-1.5, -2]]),
  };
  const { gradients } = lossAndGradient(pipe(grpo({ beta: 0 }), leash(2), tokenSum()), batch, {
    logProbs,
  });
  expect(await gradients.logProbs.array()).toEqual([[-1, expect.closeTo(0)]]);
});

test('each example is shown in a page, letter for letter', () => {
  const pages = ['../README.md', ...list('.').filter((name) => name.endsWith('.md'))]
    .map(read)
    .join();
  for (const name of list('examples'))
    expect(pages, name).toContain(`\`\`\`ts\n${read(`examples/${name}`)}\`\`\``);
});
