import { z } from 'zod';

import { PoloptError } from '../errors.js';
import { callable, parse } from '../options.js';
import { addStep, type Algorithm } from './algorithm.js';
import { type Stage, stages } from './stages.js';
import type { Step, StepDefinition } from './step.js';

/** A function that adds one step to an algorithm, and that step's needs to its type. */
export interface Plugin<Needs extends string = never, Outputs extends string = never> {
  <BaseNeeds extends string, BaseOutputs extends string>(
    algorithm: Algorithm<BaseNeeds, BaseOutputs>,
  ): Algorithm<BaseNeeds | Needs, BaseOutputs | Outputs>;
  /** The step that it adds. */
  readonly step: Step<Needs, Outputs>;
}

const names = z.array(z.string().min(1)).optional();
const hook = callable().optional();
const definitionSchema = z.strictObject({
  name: z.string().regex(/^(?!policy$)./, 'Expected a name other than "policy", the policy term’s'),
  options: z.record(z.string(), z.unknown()).optional(),
  needs: names,
  optional: names,
  outputs: names,
  outputMasks: z.record(z.string(), z.string()).optional(),
  provides: names,
  rowFields: names,
  state: z.strictObject({ schema: z.instanceof(z.ZodType), initial: z.unknown() }).optional(),
  rejectedLeaveCount: z.boolean().optional(),
  wholeGroups: z.boolean().optional(),
  wholeBatches: z.boolean().optional(),
  needsNoGroups: z.boolean().optional(),
  uncentered: z.boolean().optional(),
  needsNoRewards: z.boolean().optional(),
  refill: z.boolean().optional(),
  advise: hook,
  adapt: hook,
  measure: hook,
  ...(Object.fromEntries(stages.map((stage) => [stage, hook])) as Record<Stage, typeof hook>),
});

/**
 * Makes a plug-in from pure functions over tensors. Every step of the library is made this way.
 *
 * Hooks run inside `tf.tidy`, see zeros at masked positions, and have their results checked.
 *
 * @example
 * ```ts
 * const lengthPenalty = (perToken: number) =>
 *   defineStep({
 *     name: 'lengthPenalty',
 *     options: { perToken },
 *     shape: ({ rewards, mask }) => ({ rewards: rewards.sub(mask.sum(1).mul(perToken)) }),
 *   });
 * const algorithm = pipe(grpo(), lengthPenalty(0.001));
 * ```
 */
export function defineStep<
  Needs extends string = never,
  Outputs extends string = never,
  Optional extends string = never,
  Provides extends string = never,
  State = undefined,
  Measured extends string = never,
>(
  definition: StepDefinition<Needs, Outputs, Optional, Provides, State, Measured>,
): Plugin<NoInfer<Needs>, NoInfer<Outputs>> {
  // The schema's copy, so that the caller's arrays can change without changing the step.
  const step = Object.freeze(parse('defineStep', definitionSchema, definition)) as Step<
    Needs,
    Outputs
  >;
  if (!stages.some((stage) => step[stage])) {
    throw new PoloptError(
      'INVALID_RECIPE',
      `The step "${step.name}" does nothing. Give it at least one of: ${stages.join(', ')}.`,
    );
  }
  for (const [output, mask] of Object.entries(step.outputMasks ?? {})) {
    if (step.outputs?.includes(output as Outputs) && step.needs?.includes(mask)) continue;
    throw new PoloptError(
      'INVALID_RECIPE',
      `The step "${step.name}" masks "${output}" by "${mask}". List the first in its "outputs" and the second in its "needs".`,
    );
  }
  const plugin = <BaseNeeds extends string, BaseOutputs extends string>(
    algorithm: Algorithm<BaseNeeds, BaseOutputs>,
  ): Algorithm<BaseNeeds | Needs, BaseOutputs | Outputs> => addStep(algorithm, step);
  return Object.assign(plugin, { step });
}
