import { spawn } from 'node:child_process';

/** How a child process ended. */
export type Outcome = {
  /** Its standard output. */
  readonly stdout: string;
  /** The end of its standard output and error together. */
  readonly output: string;
  /** Absent after exit code 0. Otherwise a phrase such as "was killed by SIGILL". */
  readonly failure?: string;
};

type RunOptions = {
  readonly minutes: number;
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
};

const keptCharacters = 20_000;

/** Runs a program to its end without showing its output. It never rejects. */
export function run(
  program: string,
  args: readonly string[],
  { minutes, cwd, env }: RunOptions,
): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let [stdout, output] = ['', ''];
    const finish = (failure?: string): void => {
      clearTimeout(timer);
      resolve({ stdout, output, failure });
    };
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      // Its own children may hold the pipes open, which would keep this process alive.
      child.stdout.destroy();
      child.stderr.destroy();
      finish(`did not finish in ${minutes} minutes`);
    }, minutes * 60_000);
    const record = (text: string): void => {
      output = (output + text).slice(-keptCharacters);
    };
    child.stderr.setEncoding('utf8').on('data', record);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout = (stdout + text).slice(-keptCharacters);
      record(text);
    });
    child.on('error', (error) => finish(`could not be run (${error.message})`));
    child.on('close', (code, signal) => {
      if (signal) finish(`was killed by ${signal}`);
      else finish(code === 0 ? undefined : `exited with code ${String(code)}`);
    });
  });
}

/** How a failed process ended, with the line of its output that most likely says why. */
export function describeFailure({ failure = 'gave no result', output }: Outcome): string {
  const lines = output
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '');
  const telling =
    lines.find((line) => /^\w*Error\b.*:|\berror:|^critical /.test(line)) ?? lines.at(-1);
  return telling ? `${failure} (${telling.slice(0, 300).replace(/\.$/, '')})` : failure;
}

const resultMark = 'polopt result: ';

/** Source for a child's script that hands the value of `expression` to {@link resultOf}. */
export const printResult = (expression: string): string =>
  `console.log('\\n${resultMark}' + JSON.stringify(${expression}));`;

/** What a child handed back, whatever else native code printed. Nothing, if the child failed. */
export function resultOf({ stdout, failure }: Outcome): unknown {
  const line = stdout.split('\n').findLast((text) => text.startsWith(resultMark));
  return line === undefined || failure ? undefined : JSON.parse(line.slice(resultMark.length));
}
