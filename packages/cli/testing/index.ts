import { createPolicy } from '@polopt/lm/internal';
import { scratch } from '@polopt/trainer/testing';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** The built command, as users get it. `pnpm test` builds it first. */
const command = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url));

/** Starts `polopt` with these arguments. */
export function start(args: string[], cwd?: string) {
  const child = spawn(process.execPath, [command, ...args], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk: Buffer) => (output.stdout += chunk.toString()));
  child.stderr.on('data', (chunk: Buffer) => (output.stderr += chunk.toString()));
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  return { child, ended };
}

/** Runs `polopt` to its end. */
export const polopt = (args: string[], cwd?: string) => start(args, cwd).ended;

/** A folder with a small model, prompts and a reward of the user's own, and flags that train on them. */
export async function project(files: Record<string, string> = {}) {
  const folder = scratch({
    'data.jsonl': ['ab', 'ba', 'aab']
      .map((q) => JSON.stringify({ q, answer: 'a', wanted: 'b' }))
      .join('\n'),
    'likes.mjs':
      'export default async ({ completion, wanted }) => completion.split(wanted).length - 1;',
    'config.json': '{ "steps": 12, "maxNewTokens": 4, "checkpointEvery": 2, "learningRate": 0.02 }',
    ...files,
  });
  const policy = createPolicy({
    vocabulary: ['a', 'b', 'c'],
    layers: 1,
    width: 16,
    heads: 2,
    maxLength: 16,
  });
  await policy.exportModel(join(folder, 'base'));
  policy.dispose();
  const flags =
    'train --model base --data data.jsonl --eval data.jsonl --prompt-column q --config config.json';
  return {
    folder,
    train: [...flags.split(' '), '--reward', './likes.mjs', '--reward', 'exact:0.5'],
  };
}
