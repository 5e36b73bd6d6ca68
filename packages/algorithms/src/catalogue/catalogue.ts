/**
 * Every method of the library. An entry gives its steps their names in the command, puts them to the
 * laws, and is a row of docs/algorithms/methods.md, which `pnpm docs:methods` rewrites.
 */
import * as tf from '@tensorflow/tfjs';

// Only ever as `polopt.name`: the namespace as a value would bring the bundler's helpers into the library.
import * as polopt from '../index.js';
import { codeOnly, curriculum, method, plugin, recipe, type Section } from './entry.js';

const adaptive = { target: 0.1, horizon: 20 };

/** The methods, under the headings of their page. */
export const catalogue: readonly Section[] = [
  {
    title: 'Recipes and their parts',
    everyBackend: true,
    methods: [
      method('PPO', 'ppo.md', 'Schulman et al. 2017', {
        exports: [
          recipe('ppo', polopt.ppo),
          plugin('clippedSurrogate', polopt.clippedSurrogate, { dualClip: 1.3 }),
          'clippedLoss',
          plugin('tokenRatio', polopt.tokenRatio, { against: 'sampler' }),
          plugin('valueLoss', polopt.valueLoss),
          'clippedValueLoss',
        ],
        verified: 'peer vectors (verl)',
      }),
      method('GAE, whitening', 'ppo.md', 'Schulman et al. 2016', {
        exports: [
          plugin('generalizedAdvantage', polopt.generalizedAdvantage, { gamma: 0.9 }),
          'gae',
          plugin('whitenAdvantages', polopt.whitenAdvantages),
          'whiten',
        ],
        verified: 'peer vectors (verl)',
      }),
      method('KL penalties and controller', 'ppo.md', 'Ziegler et al. 2019', {
        exports: [
          plugin(
            'klPenalty',
            polopt.klPenalty,
            { coefficient: 1, adaptive },
            { estimator: 'exact' },
          ),
          plugin('klReward', polopt.klReward, {}, { estimator: 'exact', adaptive }),
          'klEstimate',
          'adaptKlCoefficient',
        ],
        verified: 'peer vectors (verl, TRL), but not for the exact KL',
      }),
      method('Entropy bonus', 'ppo.md', 'Schulman et al. 2017', {
        exports: [plugin('entropyBonus', polopt.entropyBonus)],
        verified: 'paper’s formula',
      }),
      method('Plain policy gradient', 'ppo.md', '', {
        exports: [plugin('policyGradient', polopt.policyGradient)],
        verified: 'peer vectors (verl)',
      }),
      method('GRPO', 'grpo.md', 'Shao et al. 2024', {
        exports: [
          recipe('grpo', polopt.grpo),
          plugin('groupRelative', polopt.groupRelative, { scale: 'batch' }),
          'groupAdvantages',
        ],
        verified: 'peer vectors (verl, TRL)',
      }),
      method('DAPO', 'dapo.md', 'Yu et al. 2025', {
        exports: [
          recipe('dapo', polopt.dapo, {}, { meanOver: 'prompt' }),
          plugin('overlongShaping', polopt.overlongShaping, { maxLength: 5, bufferLength: 3 }),
          'overlongPenalties',
        ],
        verified: 'peer vectors (verl, TRL) for the loss and the penalty',
      }),
      method('DAPO’s filters', 'dapo.md', 'Yu et al. 2025', {
        exports: [
          plugin('dynamicSampling', polopt.dynamicSampling),
          plugin('overlongFilter', polopt.overlongFilter),
        ],
        verified: 'second-hand, as verl and TRL have them',
      }),
      method('Reductions', '../reference/steps.md#reductions', '', {
        exports: [
          plugin('tokenMean', polopt.tokenMean),
          plugin('tokenSum', polopt.tokenSum),
          plugin('sequenceMean', polopt.sequenceMean),
          plugin('sequenceSum', polopt.sequenceSum),
          plugin('promptMean', polopt.promptMean),
        ],
        verified: 'peer vectors (verl, TRL); the mean by prompt is our reading',
      }),
      method('TRM', 'trust-region.md', '2512.23075', {
        exports: [
          recipe('trm', polopt.trm, { delta: 0.1 }),
          plugin(
            'trustRegionMask',
            polopt.trustRegionMask,
            { delta: 0.1 },
            { kl: 'exact' },
            { test: 'lengthNeutral', delta: 0.25 },
          ),
          'inTrustRegion',
          plugin('unclippedSurrogate', polopt.unclippedSurrogate),
        ],
        verified: 'paper’s formula; peer vectors (verl) for the tests from samples',
      }),
      method('TRM’s bounds', 'trust-region.md', '2512.23075', {
        exports: ['trustRegionBounds', 'improvementMargin'],
        verified: 'paper’s formula',
      }),
      method('FIPO', 'fipo.md', '2603.19835', {
        exports: [
          plugin('fipo', polopt.fipo, { halfLife: 2, dualClip: 1.1, safetyThreshold: 1.2 }),
          'fipoWeights',
          'futureKl',
        ],
        verified: 'peer vectors (its authors)',
      }),
      method('ERPO', 'erpo.md', '2603.28204', {
        exports: [plugin('erpo', polopt.erpo, { buckets: 2 }), 'erpoAdvantages'],
        verified: 'second-hand; the last steps are our reading',
      }),
      method('GR³', 'gr3.md', '2603.10535', {
        exports: [plugin('gr3', polopt.gr3), 'gr3Factors'],
        verified: 'peer vectors (prime-rl)',
      }),
      method('GR³’s calibration', 'gr3.md#choosing-alpha', '2603.10535', {
        exports: ['gr3Constraint', 'calibrateGr3'],
        verified: 'second-hand; the search is our reading',
      }),
      method('PIPO', 'pipo.md', '2604.00860', {
        exports: [
          plugin('pipo', polopt.pipo, { window: 2 }, { window: 2, surrogate: 'ratioMin' }),
          'improvementScore',
          'pipoAttribution',
        ],
        verified: 'peer vectors (its authors); their paper differs',
      }),
    ],
  },
  {
    title: 'GRPO’s relatives',
    everyBackend: true,
    methods: [
      method('Dr. GRPO', 'grpo-variants.md', 'Liu et al. 2025', {
        exports: [recipe('drGrpo', polopt.drGrpo)],
        verified: 'peer vectors (verl, TRL) for its steps',
      }),
      method('RLOO', 'grpo-variants.md', 'Ahmadian et al. 2024', {
        exports: [plugin('rloo', polopt.rloo), 'rlooAdvantages'],
        verified: 'peer vectors (verl)',
      }),
      method('OPO', 'grpo-variants.md', 'Hao et al. 2025', {
        exports: [plugin('opo', polopt.opo), 'opoAdvantages'],
        verified: 'peer vectors (verl)',
      }),
      method('Pass@k', 'grpo-variants.md', 'Tang et al. 2025', {
        exports: [plugin('passAtK', polopt.passAtK), 'passAtKAdvantages'],
        verified: 'peer vectors (verl)',
      }),
      method('REINFORCE++', 'grpo-variants.md', 'Hu et al. 2025', {
        exports: [
          plugin('reinforcePlusPlus', polopt.reinforcePlusPlus, { gamma: 0.9 }),
          plugin('reinforcePlusPlusBaseline', polopt.reinforcePlusPlusBaseline),
          'discountedReturns',
        ],
        verified: 'peer vectors (verl)',
      }),
      method('ReMax', 'grpo-variants.md', 'Li et al. 2024', {
        exports: [plugin('remax', polopt.remax), 'remaxAdvantages'],
        verified: 'peer vectors (verl)',
      }),
      method('GDPO', 'grpo-variants.md', 'Liu et al. 2026', {
        exports: [plugin('gdpo', polopt.gdpo), 'gdpoAdvantages'],
        verified: 'peer vectors (verl, TRL)',
      }),
      method('GPG', 'grpo-variants.md', 'Chu et al. 2025', {
        exports: [plugin('gpg', polopt.gpg), 'gpgAdvantages'],
        verified: 'peer vectors (verl)',
      }),
      method('GSPO', 'grpo-variants.md#policy-terms', 'Zheng et al. 2025', {
        // The gradient of the token form is by design not that of its value, so it is no trial.
        exports: [
          plugin('gspo', polopt.gspo, { gradient: 'sequence', clipLow: 0.1, clipHigh: 0.1 }),
          plugin('sequenceRatio', polopt.sequenceRatio, { gradient: 'sequence' }),
          'sequenceLogRatio',
        ],
        verified: 'peer vectors (verl, TRL)',
      }),
      method('CISPO', 'grpo-variants.md#policy-terms', 'MiniMax 2025', {
        exports: [plugin('cispo', polopt.cispo, { clipHigh: 0.2 }), 'cispoWeights'],
        verified: 'peer vectors (verl, TRL)',
      }),
      method('SAPO', 'grpo-variants.md#policy-terms', 'Gao et al. 2025', {
        exports: [plugin('sapo', polopt.sapo), 'sapoLoss'],
        verified: 'peer vectors (verl, TRL)',
      }),
      method('GMPO', 'grpo-variants.md#policy-terms', 'Zhao et al. 2025', {
        exports: [plugin('gmpo', polopt.gmpo, { clipLow: 0.2, clipHigh: 0.2 }), 'gmpoLoss'],
        verified: 'peer vectors (verl)',
      }),
      method('VESPO', 'grpo-variants.md#policy-terms', 'TRL’s code', {
        exports: [plugin('vespo', polopt.vespo)],
        verified: 'peer vectors (TRL)',
      }),
      method('DRO', 'grpo-variants.md#dro', 'verl’s code', {
        exports: [plugin('dro', polopt.dro, { beta: 1 }), 'droLoss'],
        verified: 'peer vectors (verl)',
      }),
      method('Top-entropy mask', 'erpo.md', 'Wang et al. 2025', {
        exports: [
          plugin('topEntropyMask', polopt.topEntropyMask, { share: 0.6 }),
          'topEntropyTokens',
        ],
        verified: 'peer vectors (TRL)',
      }),
    ],
  },
  {
    title: 'Off-policy corrections',
    everyBackend: true,
    methods: [
      method('Importance weights', 'off-policy.md#importance-weights', 'verl’s code', {
        exports: [
          plugin(
            'importanceCorrection',
            polopt.importanceCorrection,
            { upper: 1.05, normalize: true },
            { level: 'sequence', policy: 'live' },
          ),
          'importanceWeights',
        ],
        verified: 'peer vectors (verl, TRL)',
      }),
      method('Rejection', 'off-policy.md#rejection-rules', 'verl’s code', {
        exports: [
          plugin('rejectionSampling', polopt.rejectionSampling, {
            rules: [{ over: 'token', estimator: 'k1', upper: 1.08 }],
          }),
          'rejectionMask',
        ],
        verified: 'peer vectors (verl)',
      }),
      method('Off-policy diagnostics', 'off-policy.md', 'verl’s code', {
        exports: [plugin('offPolicyDiagnostics', polopt.offPolicyDiagnostics), 'offPolicyMetrics'],
        verified: 'peer vectors (verl)',
      }),
      method('Off-policy mask', 'off-policy.md', 'TRL’s code', {
        exports: [plugin('offPolicyMask', polopt.offPolicyMask, { threshold: 0.1 })],
        verified: 'peer vectors (TRL)',
      }),
      method('DPPO', 'off-policy.md#dppo', '2602.04879', {
        exports: [plugin('dppo', polopt.dppo, { clipLow: 0.03, clipHigh: 0.03 }), 'dppoBlocked'],
        verified: 'peer vectors (verl)',
      }),
    ],
  },
  {
    title: 'More trust regions',
    methods: [
      method('FiberPO', 'more-trust-regions.md#fiberpo', '2604.03044', {
        exports: [
          plugin(
            'fiberpo',
            polopt.fiberpo,
            {},
            { positiveBudget: 0.12, negativeBudget: 0.08, tokenRadius: 0.04 },
          ),
          'fiberpoLogRatio',
        ],
        verified: 'paper’s formula; the defaults are ours',
      }),
      method('ALP', 'more-trust-regions.md#alp', '2603.19470', {
        // At the other levels the gradient is by design not that of the value; see its own tests.
        exports: [
          plugin(
            'alp',
            polopt.alp,
            { level: 'token', clipLow: 0.2, clipHigh: 0.2, dualClip: 1.3 },
            { level: 'token', noise: false },
          ),
          'alpLogRatio',
        ],
        outputs: { perturbedLogProbs: ({ next, logProb }) => logProb + (next() - 0.5) / 5 },
        verified: 'authors’ code',
      }),
      method('HIPO', 'more-trust-regions.md#hipo', '2603.16152', {
        exports: [
          plugin('hipo', polopt.hipo, {}, { constraint: 0, stepSize: 2, smoothing: 0 }),
          'hipoAdvantages',
          'adaptHipoMultiplier',
        ],
        verified: 'our reading of second-hand prose',
      }),
    ],
  },
  {
    title: 'Objectives',
    methods: [
      method('DPO and its forms', 'objectives.md#dpo', 'Rafailov et al. 2023', {
        exports: [recipe('dpo', polopt.dpo), 'dpoLoss'],
        verified: 'peer vectors (TRL); label smoothing in the sigmoid form is second-hand',
      }),
      method('RLSF', 'objectives.md#pairs-ranked-by-confidence', '2507.21931', {
        exports: [
          plugin('confidenceRanking', polopt.confidenceRanking),
          'answerConfidence',
          'preferencePairs',
          'bradleyTerryLoss',
        ],
        tokens: {
          topProbs: ({ next }) => 0.4 + 0.3 * next(),
          runnerUpProbs: ({ next }) => 0.3 * next(),
        },
        verified: 'our reading of the abstract, from second-hand parts',
      }),
      method('PowerFlow', 'objectives.md#powerflow', '2603.18363', {
        exports: [recipe('powerFlow', polopt.powerFlow), 'powerFlowLoss'],
        verified: 'paper’s formula; α is second-hand, and the head is ours',
      }),
      method('REAL', 'advantages.md#real', '2603.17145', {
        exports: [
          plugin(
            'real',
            polopt.real,
            { scores: [1, 2, 3], beta: 0 },
            { scores: [1, 2, 3], beta: 0.5 },
          ),
          'realAdvantages',
          'realLoss',
        ],
        rows: {
          scoreLogProbs: ({ next }) => [1, 2, 3].map(() => -1.2 - 2 * next()),
          scoreLabels: ({ below }) => 1 + below(3),
          scoreMask: ({ next }) => (next() < 0.85 ? [1, 1, 1] : [0, 0, 0]),
        },
        verified: 'authors’ code',
      }),
      method('Clip-cov', 'erpo.md#clip-cov-and-kl-cov', 'Cui et al. 2025', {
        // A draw from more tokens than its quota goes by their places, so it is no trial.
        exports: [plugin('clipCov', polopt.clipCov, { fraction: 1, covLow: 0.2 }), 'clipCovLoss'],
        verified: 'peer vectors (verl) for the plain function',
      }),
      method('KL-cov', 'erpo.md#clip-cov-and-kl-cov', 'Cui et al. 2025', {
        exports: [plugin('klCov', polopt.klCov, { fraction: 0.3, coefficient: 1 }), 'klCovLoss'],
        verified: 'peer vectors (verl) for the plain function',
      }),
      method('GRRM’s term', 'objectives.md#the-positive-advantage-term', '2602.14028', {
        exports: [
          plugin('positiveAdvantageTerm', polopt.positiveAdvantageTerm, { coefficient: 1 }),
          'positiveAdvantageLoss',
        ],
        verified: 'authors’ code',
      }),
      method('On-policy distillation', 'objectives.md#on-policy-distillation', 'M2RL’s code', {
        exports: [
          plugin('distillation', polopt.distillation),
          plugin('distillationBonus', polopt.distillationBonus, { coefficient: 0.5 }),
          'distillationAdvantages',
          'chooseTeacher',
        ],
        verified: 'authors’ code; the bonus is ours',
      }),
      method('Supervised term', 'objectives.md#a-supervised-term', '', {
        exports: [
          plugin('supervisedTerm', polopt.supervisedTerm, { coefficient: 0.5 }),
          'supervisedLoss',
        ],
        outputs: { targetLogProbs: ({ next }) => -2 * next() },
        verified: 'no paper',
      }),
    ],
  },
  {
    title: 'Advantages',
    methods: [
      method(
        'Optimal token baseline',
        'grpo-variants.md#the-optimal-token-baseline',
        'verl’s code',
        {
          exports: [
            plugin('optimalTokenBaseline', polopt.optimalTokenBaseline),
            'optimalTokenAdvantages',
          ],
          tokens: { sumProbSquared: ({ logProb }) => (1 + Math.exp(2 * logProb)) / 2 },
          verified: 'peer vectors (verl)',
        },
      ),
      method('PRPO', 'advantages.md#prpo', '2510.17385', {
        exports: [plugin('prpo', polopt.prpo, { alpha: 0.4 }), 'prpoAdvantages'],
        rows: { viewIds: ({ below }) => below(2) },
        verified: 'second-hand',
      }),
      method('RTT', 'advantages.md#rtt', '2604.02795', {
        exports: [
          plugin('rtt', polopt.rtt, {}, { normalizeOver: 'group', blend: true, reward: 'mean' }),
          'rttTokenAdvantages',
        ],
        rows: { rubricVerdicts: ({ below }) => [2 * below(2) - 1, below(3) - 1] },
        tokens: { rubricRelevances: ({ next }) => [next(), next()] },
        verified: 'authors’ code, less two apparent bugs',
      }),
      method('ITPO', 'advantages.md#itpo', '2603.23550', {
        exports: [
          plugin('itpo', polopt.itpo, {}, { normalize: false, outcomeWeight: 1 }),
          'itpoTurnRewards',
          'turnRlooAdvantages',
          'implicitRewardLoss',
        ],
        rows: { lengthPenalties: ({ below }) => below(4) / 8 },
        tokens: { implicitLogProbs: ({ next }) => -0.7 - 2 * next() },
        verified: 'authors’ code',
      }),
      method('TAMTRL', 'advantages.md#tamtrl', '2603.21663', {
        exports: [
          plugin('tamtrl', polopt.tamtrl, {}, { rangeOver: 'group' }),
          'tamtrlAdvantages',
          'tamtrlRewards',
        ],
        verified: 'second-hand',
      }),
      method('LSE', 'advantages.md#lse', 'Learning to Self-Evolve', {
        exports: [plugin('lse', polopt.lse, {}, { normalize: 'standardize' }), 'lseAdvantages'],
        rows: { rewardsBefore: ({ below }) => below(5) / 4 },
        verified: 'authors’ code',
      }),
      method('ProMed', 'advantages.md#promed', '2508.13514', {
        exports: [
          plugin('promed', polopt.promed),
          'promedRewards',
          'promedGains',
          'shapleyWeights',
        ],
        rows: { questionGains: ({ next }) => [next() / 3, next() / 3, next() / 3] },
        tokens: {
          questionIds: ({ below }) => below(4) - 1,
          formatScores: ({ below }) => below(3) / 2,
        },
        verified: 'authors’ code',
      }),
      method('GenAC', 'advantages.md#genac', '2604.10701', {
        exports: [
          plugin('genac', polopt.genac, {}, { level: 'segment', gamma: 0.9, lambda: 0.5 }),
          'segmentGae',
          'genacCriticRewards',
        ],
        rows: { segmentScores: ({ below }) => [below(12), below(12), below(12)] },
        verified: 'second-hand; the defaults are ours',
      }),
      method('Stepwise Think-Critique', 'advantages.md#stepwise-think-critique', '2512.15662', {
        exports: [plugin('thinkCritique', polopt.thinkCritique), 'thinkCritiqueAdvantages'],
        rows: {
          selfVerdicts: ({ below }) => below(3) - 1,
          formatRewards: ({ below }) => below(5) / 4,
        },
        tokens: { critiqueMask: ({ below }) => below(2) },
        verified: 'second-hand; the sum is our reading',
      }),
      method('Routing by segment', 'advantages.md#routing', '', {
        exports: [
          plugin('segmentRouting', polopt.segmentRouting, { routes: ['all', [0, 2]] }),
          'routedAdvantages',
        ],
        verified: 'no paper',
      }),
      method('Weighting by entropy', 'objectives.md#advantages-weighted-by-entropy', '', {
        exports: [
          codeOnly(
            plugin('entropyWeighting', polopt.entropyWeighting, {
              weight: ({ entropies, positions, lengths }) =>
                tf.add(entropies, tf.div(positions, lengths)),
            }),
          ),
          'entropyWeightedAdvantages',
        ],
        verified: 'no paper',
      }),
    ],
  },
  {
    title: 'Rewards',
    methods: [
      method('Reinforced Hesitation', 'rewards.md#reinforced-hesitation', '2511.11500', {
        exports: [
          plugin('hesitation', polopt.hesitation, {}, { penalty: 5, malformedReward: -2 }),
          'hesitationRewards',
          'hesitationCascade',
        ],
        verified: 'paper’s formula, from its abstract; the rest is second-hand',
      }),
      method('KARL', 'rewards.md#karl', '2604.22779', {
        exports: [plugin('karl', polopt.karl, {}, { switchAfter: 3 }), 'karlRewards'],
        rows: { promptDraws: ({ groupDraw }) => groupDraw },
        verified: 'second-hand; the schedule is our reading',
      }),
      method('Majority vote (TTRL)', 'rewards.md#majority-vote', '2603.08660', {
        // `keepFirst` is defined by the order of rows, so it is no trial.
        exports: [plugin('majorityVote', polopt.majorityVote), 'voteRewards', 'voteMetrics'],
        rows: {
          answerIds: ({ below }) => below(4) - 1,
          voteWeights: ({ below }) => (1 + below(4)) / 2,
        },
        verified: 'authors’ code; the weights are ours',
      }),
      method('Intrinsic rewards', 'rewards.md#intrinsic-rewards', '2603.08660', {
        exports: [
          plugin<polopt.IntrinsicOptions>(
            'intrinsicReward',
            polopt.intrinsicReward,
            {},
            { kind: 'probability' },
            { kind: 'tokenEntropy' },
            { kind: 'selfCertainty' },
          ),
          'intrinsicScores',
          'intrinsicMetrics',
          'selfCertainty',
        ],
        tokens: { selfCertainties: ({ next }) => 5 * next() },
        verified: 'authors’ code; self-certainty is second-hand',
      }),
      method('Model Collapse Step', 'rewards.md#the-model-collapse-step', '2603.08660', {
        exports: ['modelCollapseStep'],
        verified: 'second-hand',
      }),
      method('Rubric rewards', 'rewards.md#rubrics', 'INQUIRELAB’s code', {
        exports: ['hybridRubricReward', 'complexityRubricReward'],
        verified: 'authors’ code',
      }),
      method('Homura', 'rewards.md#homuras-band', '2601.10187', {
        exports: ['homuraLengthReward', 'bandReward'],
        verified: 'authors’ code',
      }),
      method('FLIP', 'rewards.md#flip', 'yikee/FLIP', {
        exports: ['flipOverlap'],
        verified: 'authors’ code',
      }),
      method('GRRM’s judge', 'rewards.md#a-group-judge', '2602.14028', {
        exports: ['groupJudgeRewards', 'judgeTrainingReward'],
        verified: 'authors’ code',
      }),
      method('Combinators', 'rewards.md#combinators', '', {
        exports: ['gatedReward', 'weightedReward'],
        verified: 'no paper; the [cookbook](../guides/cookbook.md) marks its seven',
      }),
    ],
  },
  {
    title: 'Curricula',
    methods: [
      method('HIVE', 'curricula.md#hive', '2603.25184', {
        exports: [curriculum('hive', polopt.hive), 'hiveAcceptance', 'hiveBand'],
        verified: 'second-hand',
      }),
      method('HeaPA', 'curricula.md#heapa', '2601.22448', {
        exports: [curriculum('heapa', polopt.heapa)],
        verified: 'authors’ code',
      }),
      method('Gaussian curriculum', 'curricula.md#the-gaussian-curriculum', '2604.03044', {
        exports: [curriculum('gaussian', polopt.gaussianCurriculum), 'gaussianPromptProbabilities'],
        verified: 'paper’s formula',
      }),
      method('Guided replay (TaoSR-AGRL)', 'curricula.md#guided-replay', '2510.08048', {
        exports: [curriculum('guided', polopt.guidedCurriculum), 'guidedReplay'],
        verified: 'second-hand',
      }),
      method('SortedRL', 'curricula.md#sortedrl', '2603.23414', {
        exports: ['sortedRl', 'bubbleRatio'],
        verified: 'our reading of the paper’s prose; the ratio is second-hand',
      }),
    ],
  },
];
