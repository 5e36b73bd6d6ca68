import type { Curriculum, PromptOutcome } from '@polopt/core';

/** The value, frozen all through, so that a function which changes its input throws. */
export function frozen<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

export const outcome = (prompt: number, rewards: number[]): PromptOutcome => ({
  prompt,
  rewards,
  passRate: rewards.length ? rewards.filter((x) => x >= 1).length / rewards.length : null,
});

/** The first state over some examples, or a number of blank ones. Measuring is an error by default. */
export const started = async <State>(
  curriculum: Curriculum<State>,
  data: number | Record<string, unknown>[],
  measure: (prompts: readonly number[], responses: number) => Promise<PromptOutcome[]> = () =>
    Promise.reject(new Error('It measured.')),
) => {
  const examples = typeof data === 'number' ? Array.from({ length: data }, () => ({})) : data;
  return frozen(await curriculum.start({ examples, groupSize: 2, seed: 0, measure }));
};
