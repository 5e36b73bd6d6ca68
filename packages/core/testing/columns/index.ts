/** The columns and outputs that only some steps read, for the generated cases. */
import type { Case } from '../cases.js';
import { advantages } from './advantages.js';
import { objectives } from './objectives.js';
import { rewards } from './rewards.js';
import { trustRegion } from './trust-region.js';

/** Makes further columns for a case. `next` is uniform, and `grid` fills a `[B,T]` array. */
export type MoreColumns = (
  given: Case,
  tools: { next: () => number; grid: (make: (row: number, t: number) => number) => number[][] },
) => Partial<Pick<Case, 'tokens' | 'outputs'>> & { rows?: Record<string, unknown[]> };

export const moreColumns = [trustRegion, objectives, advantages, rewards];
