/** How the rewards of an episode's turns reach the algorithm. */
import { type NamedReward, nameRewards, type RewardInput } from '../rewards/rewards.js';
import type { Episodes } from './environment.js';

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The user's rewards and then, if there is an environment, the sum of its turns' rewards. */
export function allRewards(rewards: unknown, episodes?: Episodes): NamedReward[] {
  if (!episodes) return nameRewards(rewards ?? []);
  const { environment } = episodes;
  const ofTurns = {
    name: environment.name ?? 'environment',
    provides: environment.provides,
    columnsOf: environment.columnsOf?.bind(environment),
    columnsOfBatch: environment.columnsOfBatch?.bind(environment),
    score: ({ turns = [] }: RewardInput): number => sum(turns.map(({ reward }) => reward)),
  };
  return nameRewards([rewards ?? [], ofTurns].flat());
}

/**
 * The `tokenRewards` that move each turn's reward from the episode's end to the turn's own. They add up
 * to 0, so `rewards` stays the whole episode's for the steps that filter or log by it.
 */
export const shiftedToTurns = (turnRewards: readonly number[]): number[] =>
  turnRewards.map((reward, i) =>
    i === turnRewards.length - 1 ? reward - sum(turnRewards) : reward,
  );
