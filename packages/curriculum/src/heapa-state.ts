/** HeaPA's options and state. */
import { z } from 'zod';

/** The check on {@link HeapaOptions}. */
export const heapaSchema = z.strictObject({
  /** f: the share of scored prompts that lie below the boundary. Default 0.5. */
  lowShare: z.number().min(0.05).max(0.95).default(0.5),
  /** `mixed` fills half of a batch with the highest scores. Default `boundary`. */
  mode: z.enum(['boundary', 'mixed']).default('boundary'),
  /** The most prompts in the pool. Default 1,000,000. */
  capacity: z.int().positive().default(1e6),
  /** Children weigh alike (`child`, ChildAgg) or by their leaves (`path`, PathAgg). Default `path`. */
  aggregate: z.enum(['path', 'child']).default('path'),
  /** τ: under `path`, a child weighs `leaves^(1/τ)`. Default 1. */
  pathTemperature: z.number().positive().default(1),
});

const index = z.int().nonnegative();
const prompts = z.array(index);

/** The check on {@link HeapaState}. */
export const heapaStateSchema = z
  .object({
    /** Each prompt's score, or null while it has none. */
    scores: z.array(z.number().nullable()).min(1),
    /** When each prompt last entered the pool, on a count that stands at `insertions`. */
    entered: z.array(index),
    insertions: index,
    /** Where each child came from, in the order of their adding. */
    lineage: z.array(z.object({ child: index, parent: index, difficulty: z.number().positive() })),
    /** The pool: the unscored, oldest first, and the two sides, each from the boundary outwards. */
    cold: prompts,
    low: prompts,
    high: prompts,
    /** Prompts that were chosen, and whose outcome is still to come. */
    pending: prompts,
    /** Prompts that were trained on, and wait to be recycled. */
    archive: prompts,
  })
  .refine(({ scores, entered, lineage, cold, low, high, pending, archive }) => {
    const held = cold.concat(low, high, pending, archive);
    return (
      entered.length === scores.length &&
      new Set(held).size === held.length &&
      held.every((prompt) => prompt < scores.length) &&
      lineage.every(({ child, parent }) => parent < child && child < scores.length)
    );
  }, 'Its lists must be of the same prompts, each in one place');

/** Options of {@link heapa}. */
export type HeapaOptions = z.input<typeof heapaSchema>;
/** The options with defaults filled in. */
export type HeapaSettings = z.output<typeof heapaSchema>;
/** What {@link heapa} remembers. */
export type HeapaState = z.output<typeof heapaStateSchema>;
