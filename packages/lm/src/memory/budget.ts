/** How much memory the passes of a policy may take. */
import { PoloptError } from '@polopt/core';
import { asMemoryError, deviceMemory, largestTensor, queuesWork } from '@polopt/core/internal';

/** Beside a trained weight are its gradient, twice while that is scaled, two moments, and any reference. */
export const copiesInTraining = { adapter: 5, full: 6 } as const;

/** All but the last are numbers of float32 values. */
export type Limits = {
  /** In an activation of one block. A few such are alive at once. */
  readonly activation: number;
  /** Saved for a backward pass. Beyond it, blocks are recomputed. */
  readonly saved: number;
  /** In the cache of keys and values. */
  readonly cached: number;
  /** In the logits of a decoding step. */
  readonly logits: number;
  /** The tokens whose logits scoring holds at once. */
  readonly headRows: number;
};

/** 64 MB, 1.5 GB, 512 MB and 32 MB. */
export const usualLimits: Limits = {
  activation: 2 ** 24,
  saved: 3 * 2 ** 27,
  cached: 2 ** 27,
  logits: 2 ** 23,
  headRows: 256,
};

/** A card is fastest on many rows, so it samples in the memory that a backward pass would take. */
const cardLimits: Limits = { ...usualLimits, cached: usualLimits.saved, logits: 2 ** 26 };

/** About what passes take under {@link usualLimits}, with their temporaries. */
const usualBytes = 2.5 * 2 ** 30;
const mostHalvings = 6;

/** The bytes that passes may take beside a model of `resident` bytes, where `capacity` is the most. */
function spareBytes(resident: number, capacity: number): number {
  const stated = deviceMemory();
  // WebGPU does not report a card's memory, but only a large card allows large bindings.
  const guess = queuesWork()
    ? Math.min(Math.max(usualBytes, 4 * largestTensor()), 2 ** 32)
    : usualBytes;
  // The rest is left to the driver and the desktop.
  const left = 0.9 * Math.min(stated ?? Infinity, capacity) - resident;
  return Math.max(
    stated === undefined ? Math.min(guess, left) : left,
    usualBytes / 2 ** mostHalvings,
  );
}

const isOutOfMemory = (error: unknown): error is PoloptError =>
  error instanceof PoloptError && error.code === 'OUT_OF_MEMORY';

/** `error`, or if it says that memory ran out, one that says `during` what, and what to change. */
export function withMemoryAdvice(error: unknown, during: string, advice: string): unknown {
  const cause = asMemoryError(error);
  return isOutOfMemory(cause)
    ? new PoloptError('OUT_OF_MEMORY', `Memory ran out ${during}. ${advice}`, { cause })
    : cause;
}

/** Limits that suit the device, and shrink for good whenever they prove too large. */
export class Budget {
  private halvings = 0;

  constructor(
    /** The bytes of the weights, with their gradient and the optimiser's state. */
    private readonly resident: number,
    /** The most bytes that there can be room for. */
    private readonly capacity: number,
  ) {}

  get limits(): Limits {
    const scale = spareBytes(this.resident, this.capacity) / usualBytes / 2 ** this.halvings;
    const { activation, saved, cached, logits, headRows } = queuesWork() ? cardLimits : usualLimits;
    return {
      activation: Math.min(scale * activation, largestTensor()),
      saved: scale * saved,
      cached: scale * cached,
      logits: Math.min(scale * logits, largestTensor()),
      headRows: Math.ceil(Math.min(scale, 4) * headRows),
    };
  }

  /** Runs `work`, and again with half the limits each time that memory runs out. */
  async fit<Result>(during: string, work: (limits: Limits) => Promise<Result>): Promise<Result> {
    for (const before = this.halvings; ; this.halvings++) {
      try {
        return await work(this.limits);
      } catch (error) {
        if (isOutOfMemory(asMemoryError(error)) && this.halvings < mostHalvings) continue;
        this.halvings = before;
        throw withMemoryAdvice(
          error,
          `${during}, even in the smallest passes`,
          'Shorten the prompts, lower `maxNewTokens` or `microBatchTokens`, train an adapter rather than `lora: false`, or use a smaller model.',
        );
      }
    }
  }
}
