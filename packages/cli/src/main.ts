#!/usr/bin/env node
import { PoloptError } from '@polopt/core';
import { Command } from 'commander';

import { doctorCommand } from './commands/doctor.js';
import { evalCommand } from './commands/eval.js';
import { generateCommand } from './commands/generate.js';
import { setupCommand } from './commands/setup.js';
import { trainCommand } from './commands/train.js';
import { note } from './terminal.js';
import manifest from '../package.json' with { type: 'json' };

const program = new Command('polopt')
  .description('Fine-tune language models by policy optimization.')
  .version(manifest.version);
for (const command of [trainCommand, evalCommand, generateCommand, setupCommand, doctorCommand]) {
  program.addCommand(command());
}

try {
  await program.parseAsync();
} catch (error) {
  // A user's mistake, or the system's refusal, needs its message. Only our own bug needs a stack.
  const isExpected = error instanceof PoloptError || (error instanceof Error && 'syscall' in error);
  if (!isExpected) throw error;
  note(`error: ${error.message}`);
  process.exitCode = 1;
}

// A reward module may hold a timer or a socket, which would keep the process alive for ever.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
