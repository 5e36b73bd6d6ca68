import { defineStep, type Plugin } from '@polopt/core';
import { groupVaries, type NoOptions, refuseOptions } from '@polopt/core/internal';

/**
 * DAPO's dynamic sampling (Yu et al. 2025, section 3.2): drops each group whose raw rewards are all
 * equal, since it has no advantage and only dilutes the batch.
 *
 * The trainer samples more prompts in their place. In your own loop, sample until `prepare` keeps
 * enough rows, and join the rounds with {@link concatRollouts}.
 */
export function dynamicSampling(options: NoOptions = {}): Plugin {
  refuseOptions('dynamicSampling', options);
  return defineStep({
    name: 'dynamicSampling',
    refill: true,
    select: ({ rewards, groupIds }) => ({ keep: groupVaries(rewards, groupIds) }),
  });
}
