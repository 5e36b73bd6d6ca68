/** Generated algorithms: any recipe under any plug-ins that fit together. */
import fc from 'fast-check';

import * as polopt from '../src/index.js';

type AnyPlugin = polopt.Plugin<string, string>;
const adaptive = { target: 0.1, horizon: 20 };

export const recipes = [
  polopt.ppo(),
  polopt.grpo(),
  polopt.drGrpo(),
  polopt.dapo({ meanOver: 'prompt' }),
  polopt.dapo(),
  polopt.trm({ delta: 0.1 }),
];

/** At most one of each list is used. Limits are set so that each acts on the generated rollouts. */
export const choices: AnyPlugin[][] = [
  [polopt.dynamicSampling()],
  [polopt.overlongFilter()],
  [polopt.gr3()],
  [polopt.overlongShaping({ maxLength: 5, bufferLength: 3 })],
  [polopt.klReward(), polopt.klReward({ estimator: 'exact', adaptive })],
  [
    polopt.groupRelative({ scale: 'batch' }),
    polopt.generalizedAdvantage({ gamma: 0.9 }),
    polopt.rloo(),
    polopt.opo(),
    polopt.passAtK(),
    polopt.gdpo(),
    polopt.remax(),
    polopt.reinforcePlusPlus({ gamma: 0.9 }),
    polopt.reinforcePlusPlusBaseline(),
  ],
  [polopt.erpo({ buckets: 2 })],
  [polopt.whitenAdvantages()],
  [polopt.offPolicyDiagnostics()],
  [polopt.pipo({ window: 2 }), polopt.pipo({ window: 2, surrogate: 'ratioMin' })],
  // The token form of GSPO's gradient is by design not that of its value.
  [polopt.tokenRatio({ against: 'sampler' }), polopt.sequenceRatio({ gradient: 'sequence' })],
  [
    polopt.clippedSurrogate({ dualClip: 1.3 }),
    polopt.unclippedSurrogate(),
    polopt.policyGradient(),
    polopt.gspo({ gradient: 'sequence', clipLow: 0.1, clipHigh: 0.1 }),
    polopt.cispo({ clipHigh: 0.2 }),
    polopt.sapo(),
    polopt.gmpo({ clipLow: 0.2, clipHigh: 0.2 }),
    polopt.vespo(),
    polopt.dppo({ clipLow: 0.03, clipHigh: 0.03 }),
  ],
  [polopt.fipo({ halfLife: 2, dualClip: 1.1, safetyThreshold: 1.2 })],
  [
    polopt.importanceCorrection({ upper: 1.05, normalize: true }),
    polopt.importanceCorrection({ level: 'sequence', policy: 'live' }),
  ],
  [
    polopt.trustRegionMask({ delta: 0.1 }),
    polopt.trustRegionMask({ kl: 'exact' }),
    polopt.trustRegionMask({ test: 'lengthNeutral', delta: 0.25 }),
  ],
  [polopt.rejectionSampling({ rules: [{ over: 'token', estimator: 'k1', upper: 1.08 }] })],
  [polopt.offPolicyMask({ threshold: 0.1 })],
  [polopt.topEntropyMask({ share: 0.6 })],
  [polopt.klPenalty({ coefficient: 1, adaptive }), polopt.klPenalty({ estimator: 'exact' })],
  [polopt.entropyBonus()],
  [polopt.valueLoss()],
  [
    polopt.tokenMean(),
    polopt.tokenSum(),
    polopt.sequenceMean(),
    polopt.sequenceSum(),
    polopt.promptMean(),
  ],
];

/** Applies plug-ins in order. */
export const compose = (recipe: polopt.Algorithm<string, string>, plugins: AnyPlugin[]) =>
  plugins.reduce((algorithm, plugin) => plugin(algorithm), recipe);

const clashes = (plugins: AnyPlugin[]) => plugins.filter(({ step }) => step.ratio).length > 1;

export const compositions = fc
  .tuple(
    fc.constantFrom(...recipes),
    fc
      .shuffledSubarray(choices, { maxLength: 10 })
      .chain((lists) => fc.tuple(...lists.map((list) => fc.constantFrom(...list)))),
  )
  .filter(([, plugins]) => !clashes(plugins))
  .map(([recipe, plugins]) => compose(recipe, plugins))
  .map((algorithm) => ({ ...algorithm, [fc.toStringMethod]: () => algorithm.name }));
