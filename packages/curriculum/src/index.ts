export {
  gaussianCurriculum,
  type GaussianCurriculumOptions,
  type GaussianCurriculumState,
  gaussianPromptProbabilities,
} from './gaussian.js';
export {
  guidedCurriculum,
  type GuidedCurriculumState,
  type GuidedResponse,
  guidedReplay,
  type GuidedReplayOptions,
} from './guided-replay.js';
export { heapa, type HeapaCurriculum } from './heapa.js';
export type { HeapaOptions, HeapaState } from './heapa-state.js';
export { hive, hiveAcceptance, hiveBand, type HiveOptions, type HiveState } from './hive.js';
export {
  bubbleRatio,
  sortedRl,
  type SortedRlGroup,
  type SortedRlOptions,
  type SortedRlPiece,
  type SortedRlScheduler,
  type SortedRlState,
} from './sorted-rl.js';
