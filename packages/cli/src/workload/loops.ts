/** Ends endless loops in a user's module. No timer fires and no signal is heard while one runs. */
import { plain } from '@polopt/experiments/internal';
import type { ColumnSource } from '@polopt/trainer';
import { Overdue } from '@polopt/trainer/internal';
import { pathToFileURL } from 'node:url';
import { promiseHooks } from 'node:v8';
import { createContext, Script } from 'node:vm';
import { Worker } from 'node:worker_threads';

import { inFlags } from '../terminal/option-flags.js';

/** Each loaded module's file, with the names under which a stack shows it. */
const loaded = new Map<string, string[]>();

/** The user's module, if any, whose code threw an error that nothing was waiting for. */
export const moduleBehind = (error: unknown): string | undefined =>
  [...loaded].find(([, names]) =>
    names.some((name) => (error as Error | undefined)?.stack?.includes(name)),
  )?.[0];

/** Counts the times that this thread has got on to something else. */
const pulse = new Int32Array(new SharedArrayBuffer(4));
const beat = (): void => void Atomics.add(pulse, 0, 1);

/**
 * The same function, stopped if it loops for longer than this. What looped on one response may well
 * loop on the whole batch. So for as long again, each loop leaves the next call a quarter of
 * the time, but at least ten times what the slowest call that returned has taken.
 */
export function stoppable<Inputs extends unknown[], Result>(
  work: (...inputs: Inputs) => Result,
  seconds: number,
): (...inputs: Inputs) => Result {
  const [script, context] = [new Script('run()'), createContext()];
  const limit = 1000 * seconds;
  let [slowest, loops, waryUntil] = [0, 0, 0];
  return (...inputs) => {
    beat();
    context.run = () => work(...inputs);
    const start = performance.now();
    if (start > waryUntil) loops = 0;
    const allowed = Math.min(limit, Math.max(limit / 4 ** loops, 10 * slowest, 10));
    try {
      const result = script.runInContext(context, { timeout: Math.ceil(allowed) }) as Result;
      slowest = Math.max(slowest, performance.now() - start);
      return result;
    } catch (error) {
      const { code } = (error ?? {}) as NodeJS.ErrnoException;
      if (code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if (loops++ === 0) waryUntil = performance.now() + limit;
      if (allowed === limit) throw new Overdue(seconds);
      throw new Error(
        `It was stopped after ${Math.ceil(allowed)} ms, since an earlier call had passed the limit of ${seconds} s`,
        { cause: error },
      );
    }
  };
}

/** The part of a reward or an environment that supplies columns, with its functions {@link stoppable}. */
export const stoppableColumns = <Input>(
  source: ColumnSource<Input>,
  seconds: number,
): ColumnSource<Input> => ({
  provides: source.provides,
  columnsOf: source.columnsOf && stoppable(source.columnsOf.bind(source), seconds),
  columnsOfBatch: source.columnsOfBatch && stoppable(source.columnsOfBatch.bind(source), seconds),
});

/**
 * A loop at a module's top level or after an `await` is out of the reach of `stoppable`. This thread
 * looks at the main one's stack while that has no pulse, and ends the process if it stays in a module.
 */
const watchdog = `
  const { parentPort, workerData: pulse } = require('node:worker_threads');
  const limits = new Map();
  parentPort.on('message', ({ file, names, limit }) => limits.set(file, limit && { ...limit, names }));
  const expression = '((most) => { Error.stackTraceLimit = 200; const { stack } = new Error(); Error.stackTraceLimit = most; return stack; })(Error.stackTraceLimit)';
  let [seen, since] = [0, Date.now()];
  (async () => {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 250));
      if (seen !== Atomics.load(pulse, 0)) [seen, since] = [Atomics.load(pulse, 0), Date.now()];
      const late = [...limits.values()].filter((limit) => limit && Date.now() - since > 1000 * (limit.seconds + 1));
      if (late.length === 0) continue;
      const session = new (require('node:inspector/promises').Session)();
      session.connectToMainThread();
      const { result } = await session.post('Runtime.evaluate', { expression });
      session.disconnect();
      const stuck = late.find(({ names }) => names.some((name) => result.value.includes(name)));
      if (!stuck || seen !== Atomics.load(pulse, 0)) continue;
      require('node:fs').writeSync(2, stuck.message);
      process.kill(process.pid, 'SIGKILL');
    }
  })();`;

let watcher: Worker | undefined;

function startWatcher(): Worker {
  promiseHooks.onBefore(beat);
  setInterval(beat, 100).unref();
  const worker = new Worker(watchdog, { eval: true, execArgv: [], workerData: pulse });
  worker.unref();
  return worker;
}

/** Notes a module. With a `limit`, the process ends if the module's code runs so long without a break. */
export function watchModule(file: string, limit?: { seconds: number; message: string }): void {
  const names = [file, pathToFileURL(file).href];
  loaded.set(file, names);
  const line = limit && `error: ${plain(inFlags(limit.message))}\n`;
  (watcher ??= startWatcher()).postMessage({
    file,
    names,
    limit: limit && { ...limit, message: line },
  });
}
