/** What a report shows of a run, and where in `metrics.jsonl` it is found. */

/** The measures that have a final value, in the order of the page. */
export const measureNames = [
  'reward',
  'accuracy',
  'passAtK',
  'length',
  'entropy',
  'kl',
  'clipRate',
  'rejectionRate',
] as const;

/** A figure by which runs are compared. */
export type Measure = (typeof measureNames)[number];

/** The measures, and what is only plotted. */
export const curveNames = [...measureNames, 'droppedGroups'] as const;

/** A figure that is plotted. */
export type CurveName = (typeof curveNames)[number];

type Description = {
  label: string;
  /** The metrics that may hold it. The first that was logged is used. */
  metrics: readonly string[];
  /** It counts only in a run that logs this metric too. */
  onlyWith?: string;
  /** Measured now and then on held-out prompts, rather than at every step. */
  heldOut?: true;
  /** A share from 0 to 1, shown as a percentage. */
  share?: true;
  meaning: string;
  /** What makes a run log it. */
  loggedBy: string;
};

const everyStep = 'Every finished step logs it.';

/** How each figure is found and explained. */
export const descriptions: Record<CurveName, Description> = {
  reward: {
    label: 'Reward',
    metrics: ['reward'],
    meaning: 'The mean reward of the responses sampled in training, before any shaping.',
    loggedBy: 'A step logs it if --reward scores at least one response.',
  },
  accuracy: {
    label: 'Held-out accuracy',
    metrics: ['eval/accuracy'],
    heldOut: true,
    share: true,
    meaning: 'The share of held-out prompts whose greedy response is right.',
    loggedBy: '--eval FILE measures it before and after training, and --eval-points N in between.',
  },
  passAtK: {
    label: 'Held-out pass@k',
    metrics: ['eval/pass_at_k'],
    heldOut: true,
    share: true,
    meaning: 'The share of held-out prompts with a right response among k sampled ones.',
    loggedBy: '--pass-at-k K logs it, together with --eval FILE.',
  },
  length: {
    label: 'Length',
    metrics: ['completions/mean_length'],
    meaning: 'The mean number of tokens in a response sampled in training.',
    loggedBy: everyStep,
  },
  entropy: {
    label: 'Entropy',
    metrics: ['entropy'],
    meaning: 'The mean entropy per sampled token, in nats.',
    loggedBy: everyStep,
  },
  kl: {
    label: 'KL',
    metrics: ['kl/from_start', 'kl'],
    meaning: 'How far the policy has moved from the one it started as, in nats per token.',
    loggedBy: '--log-kl logs it.',
  },
  clipRate: {
    label: 'Clip rate',
    metrics: ['clip_ratio/region_mean'],
    share: true,
    meaning:
      'The share of tokens that the clip holds. The first update from a batch clips nothing, so it takes --epochs or --mini-batch-size to rise.',
    loggedBy: 'An --algorithm with a clipped loss logs it, such as grpo, ppo or dapo.',
  },
  rejectionRate: {
    label: 'Rejection rate',
    metrics: [
      'trust_region/rejected',
      'rejection/sequences',
      'fipo/dropped',
      'off_policy_mask/tokens',
    ],
    share: true,
    meaning:
      'The share that a mask takes out of the loss. Some masks count responses and others tokens.',
    loggedBy:
      'An --algorithm with a mask logs it: trm, or the plug-in trustRegionMask, rejectionSampling, fipo or offPolicyMask.',
  },
  droppedGroups: {
    label: 'Dropped groups',
    metrics: ['frac_reward_zero_std'],
    onlyWith: 'refills',
    share: true,
    meaning: 'The share of groups that dynamic sampling drops because their rewards tie.',
    loggedBy: 'An --algorithm that refills logs it: dapo, or the plug-in dynamicSampling.',
  },
};

/** An object with a value for each name. */
export const recordOf = <Name extends string, Value>(
  names: readonly Name[],
  valueOf: (name: Name) => Value,
): Record<Name, Value> =>
  Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, Value>;
