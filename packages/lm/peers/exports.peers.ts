/** Python's transformers and PEFT load what `exportModel` writes. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { assert, expect, onTestFinished, test } from 'vitest';

import { createDecoder } from '../src/create.js';
import { exportModel } from '../src/index.js';
import { at, largest } from '../src/lists.js';
import type { StorablePolicy } from '../src/storable-policy.js';
import {
  adapterOf,
  batchOf,
  checkpoints,
  expectWithin,
  fixture,
  load,
  logitsOf,
  scratch,
  trainOnce,
} from '../testing/index.js';
import { loadFromHub } from './hub.js';

const tokens = [9, 30, 12, 41, 7, 20];

/** Trains each policy, and compares it with its export as Python runs that. `written` are exports already. */
async function compareExports(policies: StorablePolicy[], limit: number, written: string[] = []) {
  const python = process.env.POLOPT_PYTHON;
  assert(python, 'Set POLOPT_PYTHON to a Python that has packages/lm/peers/requirements.txt.');
  const folders = policies.map(() => scratch());
  const ours: Float32Array[] = [];
  for (const [i, policy] of policies.entries()) {
    const untrained = await logitsOf(policy, tokens);
    await trainOnce(policy, batchOf([{ prompt: tokens.slice(0, 2), response: tokens.slice(2) }]));
    const trained = await logitsOf(policy, tokens);
    const changes = Array.from(trained, (logit, j) => Math.abs(logit - at(untrained, j)));
    expect(largest(changes), 'the effect of training').toBeGreaterThan(10 * limit);
    ours.push(trained);
    await policy.exportModel(at(folders, i));
  }
  for (const folder of written) ours.push(await logitsOf(await load(folder), tokens));

  const script = join(import.meta.dirname, 'read_exports.py');
  const { stdout } = await promisify(execFile)(
    python,
    [script, JSON.stringify(tokens), ...folders, ...written],
    { maxBuffer: 2 ** 26 },
  );
  const theirs = JSON.parse(stdout) as { logits: number[]; text: string | null }[];
  const errors = ours.map((logits, i) => expectWithin(logits, at(theirs, i).logits, limit));
  return { report: `largest error: ${largest(errors)}`, texts: theirs.map(({ text }) => text) };
}

test("PEFT loads each architecture's adapter", async ({ annotate }) => {
  const policies = await Promise.all([
    ...checkpoints.map((name) => load(fixture(name))),
    load(fixture('gpt2'), { lora: { rank: 3, alpha: 5, targets: ['attn.c_proj'] } }),
    load(fixture('qwen3'), { lora: { targets: ['v_proj', 'layers.1.mlp.up_proj'] } }),
  ]);
  await annotate((await compareExports(policies, 1e-4)).report);
});

test.for(['distilbert/distilgpt2', 'HuggingFaceTB/SmolLM2-135M-Instruct'])(
  'PEFT loads an adapter of %s',
  async (name, context) => {
    const policy = await loadFromHub(name, context);
    await context.annotate((await compareExports([policy], 1e-3)).report);
  },
);

test('transformers loads each fully tuned or merged model, with its tokenizer', async ({
  annotate,
}) => {
  const vocabulary = Array.from({ length: 50 }, (_, i) => String.fromCharCode(48 + i));
  const created = createDecoder({ vocabulary, layers: 2, width: 16, heads: 2, maxLength: 16 });
  onTestFinished(() => created.dispose());
  const loaded = await Promise.all(checkpoints.map((name) => load(fixture(name), { lora: false })));
  const policies = [created, ...loaded];
  const merged: string[] = [];
  for (const name of checkpoints) {
    merged.push((await exportModel(adapterOf(name), join(scratch(), 'merged'))).path);
  }
  const { report, texts } = await compareExports(policies, 1e-4, merged);
  expect(texts).toEqual([...policies, ...loaded].map((policy) => policy.decode(tokens)));
  await annotate(report);
});
