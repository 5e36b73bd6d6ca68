import { testLaws } from '@polopt/core/testing';
import fc from 'fast-check';
import { describe } from 'vitest';

import { compositions } from '../testing/compositions.js';
import { toolbox } from '../testing/toolbox/index.js';
import { type Algorithm, grpo, type Plugin } from './index.js';

const singleStages = ['estimate', 'ratio', 'surrogate', 'reduce'] as const;

/** Whether the plug-in would replace only the recipe's defaults. */
const fits = ({ steps, defaults }: Algorithm<string, string>, { step }: Plugin<string, string>) =>
  steps.every(
    (other) =>
      defaults.includes(other.name) || !singleStages.some((stage) => step[stage] && other[stage]),
  );

describe('any composition with one of the toolbox', () => {
  testLaws(
    fc
      .tuple(compositions, fc.constantFrom(...toolbox))
      .filter(([algorithm, plugin]) => fits(algorithm, plugin))
      .map(([algorithm, plugin]) => plugin(algorithm))
      .map((algorithm) => ({ ...algorithm, [fc.toStringMethod]: () => algorithm.name })),
  );
});

// Generated compositions meet each plug-in only by chance.
describe.each(toolbox.map((plugin) => [plugin.step.name, plugin] as const))('%s', (_, plugin) => {
  testLaws(fc.constant(plugin(grpo({ beta: 0 }))), 6);
});
