import { spawn } from 'node:child_process';
import { once } from 'node:events';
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
