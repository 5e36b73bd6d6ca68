/** What an experiment is, and the rules that all of them follow. */
import type { Curriculum } from '@polopt/algorithms';
import type { RecipeSpec } from '@polopt/algorithms/internal';
import type { Measure } from '@polopt/experiments/internal';
import type { TrainSettings } from '@polopt/trainer';

import type { Disturbance } from './disturbances.js';
import type { Figure } from './figures.js';
import type { tasks } from './tasks.js';

/** What a run is made of. An arm may replace any of its experiment's. */
export type Conditions = {
  task: keyof typeof tasks;
  settings: TrainSettings;
  disturbance?: Disturbance;
  curriculum?: Curriculum;
};

/** One algorithm of an experiment. */
export type Arm = Partial<Conditions> & {
  name: string;
  recipe: RecipeSpec;
  /** A learning rate to use in place of a search. */
  rate?: number;
  /** Its main option, which is searched beside the rate, from its default `first`. */
  option?: {
    name: string;
    ladder: readonly number[];
    first: number;
    set: (value: number) => Partial<Pick<Arm, 'recipe' | 'curriculum'>>;
  };
};

/** Arms that share a task, starting weights and a budget. The first is what the others are held against. */
export type Experiment = Conditions & {
  name: string;
  /** Where the search for a learning rate starts. */
  firstRate: number;
  /** What is searched for and compared, if not held-out accuracy. Nothing is then held out. */
  judge?: Figure;
  /** Whether the reported runs follow their true reward from step to step. */
  traced?: true;
  /** How many training prompts there are. By default too many for any to come twice. */
  prompts?: number;
  arms: Arm[];
  /** The further columns of its table, and the measures that are plotted. */
  figures: Figure[];
  plots: Measure[];
};

/** A point of a search is tried on the search seeds and prompts, and the best is reported on others. */
export const protocol = {
  rates: [1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2],
  searchSeeds: [100, 101],
  seeds: [0, 1, 2, 3, 4],
  /** Held-out examples from here on serve the search. */
  reportedCount: 300,
};
