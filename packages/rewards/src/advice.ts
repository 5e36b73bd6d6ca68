import type { Step } from '@polopt/core';

const readsAbstentions = ({ needs }: Step): boolean => needs?.includes('abstained') ?? false;

/** Warns of a step that overwrites the rewards of the `score` step `name`, or reads around them. */
export function adviseOnScore(name: string, steps: readonly Step[]): string | undefined {
  const scorers = steps.filter((step) => step.score);
  const [own, ...later] = scorers.slice(scorers.findIndex((step) => step.name === name));
  const rival = later.find(
    (step) => step.needsNoRewards ?? (own && readsAbstentions(own) && readsAbstentions(step)),
  );
  if (rival) return `${rival.name} replaces the rewards that ${name} gives. Remove one of them.`;

  const reader = steps.find(({ needs }) =>
    needs?.some((field) => ['rewardComponents', 'greedyRewards'].includes(field)),
  );
  return (
    reader &&
    `${reader.name} reads rewards as they were given, and not as ${name} makes them. Remove ${reader.name}.`
  );
}
