import { testLaws } from '@polopt/core/testing';
import fc from 'fast-check';
import { describe } from 'vitest';

import { toolbox } from '../testing/toolbox/index.js';
import { grpo } from './index.js';

// Generated compositions meet each plug-in only by chance.
describe.each(toolbox.map((plugin) => [plugin.step.name, plugin] as const))('%s', (_, plugin) => {
  testLaws(fc.constant(plugin(grpo({ beta: 0 }))), 6);
});
