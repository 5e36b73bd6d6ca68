import { setupNative } from '@polopt/backend/internal';
import { PoloptError } from '@polopt/core';
import { Command } from 'commander';

import { note, say } from '../terminal.js';

/** Sets up the native backend if it can be had. If not, gives the reason in one line. */
export async function trySetup(): Promise<string | undefined> {
  try {
    await setupNative({ log: note });
    return undefined;
  } catch (error) {
    if (!(error instanceof PoloptError)) throw error;
    return error.message.split('\n')[0];
  }
}

/** `polopt setup` */
export const setupCommand = (): Command =>
  new Command('setup')
    .description('build the binding of the native TensorFlow backend')
    .option('--libtensorflow <DIR>', "a folder with libtensorflow's include/ and lib/")
    .option('--optional', 'say why, but do not fail, if it cannot be had')
    .action(async ({ libtensorflow, optional }: { libtensorflow?: string; optional?: boolean }) => {
      if (optional && libtensorflow === undefined) {
        const reason = await trySetup();
        if (reason) note(reason);
        return;
      }
      const { device } = await setupNative({ libtensorflow, log: note });
      say(`The native backend works, on ${device}.`);
    });
