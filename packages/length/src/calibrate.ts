import * as tf from '@tensorflow/tfjs';
import { PoloptError } from '@polopt/core';
import { checkShapes, parse, readScalar } from '@polopt/core/internal';
import { z } from 'zod';

import { type Gr3Input, refuseNegative, satisfiedGroups } from './gr3.js';

const schema = z.strictObject({
  /** The share of groups that must meet the constraint. Default 0.999, as in the paper. */
  target: z.number().positive().max(1).default(0.999),
  /** The largest alpha to consider. Default 10. */
  maxAlpha: z.number().positive().default(10),
});

/** Options of {@link calibrateGr3}. */
export type CalibrationOptions = z.input<typeof schema>;

/** What {@link calibrateGr3} finds. */
export type Calibration = {
  /** The largest alpha that meets the target, or `maxAlpha` if that does. */
  alpha: number;
  /** The share of the groups that meet the constraint at that alpha. */
  share: number;
  /** How many groups were counted: those whose rewards are not all equal. */
  groups: number;
};

/** Enough to pin alpha within a millionth of `maxAlpha`. */
const halvings = 20;

async function checkValues({ rewards, lengths }: Gr3Input): Promise<void> {
  for (const [field, column] of Object.entries({ rewards, lengths })) {
    const values = Array.from(await column.data());
    const row = values.findIndex((value) => !(value >= 0 && value < Infinity));
    if (row < 0) continue;
    const value = values[row] ?? NaN;
    if (field === 'rewards' && value < 0) refuseNegative('calibrateGr3', value);
    throw new PoloptError(
      'INVALID_VALUE',
      `calibrateGr3: "${field}" must be finite and not negative, but is ${value} at row ${row}. Leave out that row.`,
    );
  }
}

/**
 * Chooses GR³'s alpha from a sample of scored groups, before training: the largest at which the
 * `target` share of groups meets {@link gr3Constraint}. That share never rises with alpha, so it bisects.
 *
 * Tied groups are left out, since they would fail at any alpha. That part is our reading of the paper.
 */
export async function calibrateGr3(
  input: Gr3Input,
  options: CalibrationOptions = {},
): Promise<Calibration> {
  const { target, maxAlpha } = parse('calibrateGr3', schema, options);
  checkShapes('calibrateGr3', input, { rewards: 'B', lengths: 'B', groupIds: 'B' });
  await checkValues(input);
  const tryAlpha = async (alpha: number): Promise<Calibration> => {
    const tally = satisfiedGroups(input, alpha);
    const [met, groups] = [await readScalar(tally.sum), await readScalar(tally.count)];
    tf.dispose(tally);
    return { alpha, share: met / groups, groups };
  };

  const top = await tryAlpha(maxAlpha);
  if (top.groups === 0) {
    throw new PoloptError(
      'INVALID_VALUE',
      'calibrateGr3: every group is tied, so nothing limits alpha. Give it groups whose rewards differ.',
    );
  }
  if (top.share >= target) return top;
  let [best, tooHigh] = [await tryAlpha(0), maxAlpha];
  for (let i = 0; i < halvings; i++) {
    const middle = await tryAlpha((best.alpha + tooHigh) / 2);
    if (middle.share >= target) best = middle;
    else tooHigh = middle.alpha;
  }
  return best;
}
