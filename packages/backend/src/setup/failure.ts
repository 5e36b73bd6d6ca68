import { PoloptError } from '@polopt/core';

/** The first line is complete in itself. The end of a tool's `output` follows it. */
export function setupFailure(problem: string, fix: string, output = ''): PoloptError {
  const reason = `The native backend could not be set up: ${problem}. ${fix}`.replace(
    /\s*\n/g,
    ' ',
  );
  const details = output.trimEnd().split('\n').slice(-20).join('\n');
  return new PoloptError('SETUP_FAILED', details ? `${reason}\n${details}` : reason);
}

/** The fix that is left when a route to libtensorflow fails. */
export const bringYourOwn =
  'run "polopt setup --libtensorflow DIR" with a copy of libtensorflow 2.x';
