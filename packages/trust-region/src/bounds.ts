/** The bounds of "Trust Region Masking for Long-Horizon LLM Reinforcement Learning" (arXiv 2512.23075). */
import { parse } from '@polopt/core/internal';
import { z } from 'zod';

// A KL is infinite where the trained policy rules out a token, and rounding can take it just below 0.
const divergence = z.number().min(-1e-6).or(z.literal(Infinity));
const distance = z
  .number()
  .min(-1e-6)
  .max(1 + 1e-6);

const schema = z
  .strictObject({
    /** T, the most tokens in a response. */
    horizon: z.int().positive(),
    /** The largest KL(rollout ‖ trained) of a next token, over all contexts that can be reached. */
    maxKl: divergence,
    /** The KL between the distributions of whole responses. By default its limit, `horizon·maxKl`. */
    sequenceKl: divergence.optional(),
    /** The largest total variation of a next token. By default Pinsker's limit, `√(maxKl/2)`. */
    maxTv: distance.optional(),
    /** The total variation between whole responses. By default Pinsker's limit, `√(sequenceKl/2)`. */
    sequenceTv: distance.optional(),
    /** The expected total variation at each of the T positions. By default `maxTv` at each. */
    meanTv: z.array(distance).readonly().optional(),
  })
  .refine(
    ({ horizon, meanTv }) => !meanTv || meanTv.length === horizon,
    '"meanTv" must have one entry for each position of "horizon"',
  );

/** How far the trained policy is from the one that sampled. */
export type Divergences = z.input<typeof schema>;

/** Upper bounds on the surrogate's error, with d = `maxKl`, e = `maxTv` and T = `horizon`. */
export type TrustRegionBounds = {
  /** `T(T−1)·d` */
  classicalKl: number;
  /** `2T(T−1)·e²` */
  classicalTv: number;
  /** `4·P(1)·Σₖ P(k)` for k from 0 to T − 1, where `P(k) = min(1, √(k·d/2))`. */
  pinskerMarginalKl: number;
  /** `4e·Σₖ P(k)` */
  pinskerMarginalTv: number;
  /** `4T·P(1)·min(1, √(sequenceKl/2))` */
  mixedKl: number;
  /** `4T·e·sequenceTv` */
  mixedTv: number;
  /** `4e·Σₖ Q(k)`, where `Q(k) = min(1, k·e)`. */
  coupling: number;
  /** `4·Σₜ meanTv[t]·P(T−t)` for t from 1 to T. */
  adaptiveKl: number;
  /** `4·Σₜ meanTv[t]·Q(T−t)` */
  adaptiveTv: number;
  /** `4·Σₜ meanTv[t]·min(P(T−t), Q(T−t))` */
  adaptiveHybrid: number;
  /** The least of the Pinsker-marginal, mixed, coupling and hybrid bounds. */
  unified: number;
};

/** Pinsker's inequality: the most total variation that a KL allows. */
export const pinsker = (kl: number): number => Math.min(1, Math.sqrt(Math.max(kl, 0) / 2));

/**
 * Bounds on `|J(q) − J(p) − L|`: how far the true gain of a trained policy q over the rollout policy p
 * can be from the surrogate `L = Eₚ[R·Σₜ(ρₜ − 1)]`, for rewards in [0, 1]. So `L > unified` proves that
 * q is better. Give the total variations too if you know them, for tighter bounds.
 */
export function trustRegionBounds(divergences: Divergences): TrustRegionBounds {
  const given = parse('trustRegionBounds', schema, divergences, 'INVALID_VALUE');
  const unit = (tv: number): number => Math.min(1, Math.max(tv, 0));
  const T = given.horizon;
  const d = Math.max(given.maxKl, 0);
  const sequenceKl = given.sequenceKl ?? T * d;
  const e = unit(given.maxTv ?? pinsker(d));
  const sequenceTv = unit(given.sequenceTv ?? pinsker(sequenceKl));
  const D = (t: number): number => unit(given.meanTv?.[t - 1] ?? e);

  // How far k further tokens can drift apart: by Pinsker's inequality, and by coupling.
  const P = (k: number): number => (k === 0 ? 0 : pinsker(k * d));
  const Q = (k: number): number => Math.min(1, k * e);
  const overPositions = (term: (t: number) => number): number => {
    let sum = 0;
    for (let t = 1; t <= T; t++) sum += term(t);
    return 4 * sum;
  };

  const candidates = {
    pinskerMarginalKl: overPositions((t) => P(1) * P(T - t)),
    pinskerMarginalTv: overPositions((t) => e * P(T - t)),
    mixedKl: 4 * T * P(1) * pinsker(sequenceKl),
    mixedTv: 4 * T * e * sequenceTv,
    coupling: overPositions((t) => e * Q(T - t)),
    adaptiveHybrid: overPositions((t) => D(t) * Math.min(P(T - t), Q(T - t))),
  };
  return {
    classicalKl: T === 1 ? 0 : T * (T - 1) * d,
    classicalTv: 2 * T * (T - 1) * e ** 2,
    adaptiveKl: overPositions((t) => D(t) * P(T - t)),
    adaptiveTv: overPositions((t) => D(t) * Q(T - t)),
    ...candidates,
    unified: Math.min(...Object.values(candidates)),
  };
}
