/** Autoregressive policies so small that every response can be listed, in float64. */
import { uniformStream } from '@polopt/core/internal';

/** The distribution of the next token after a prefix. */
export type TinyPolicy = (prefix: readonly number[]) => number[];

export const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);
export const product = (values: readonly number[]) => values.reduce((a, b) => a * b, 1);
export const klOf = (p: number[], q: number[]) =>
  sum(p.map((x, i) => (x > 0 ? x * Math.log(x / q[i]!) : 0)));
export const tvOf = (p: number[], q: number[]) => sum(p.map((x, i) => Math.abs(x - q[i]!))) / 2;

/** A random policy p, and q: p with the logits of a `share` of its contexts moved by up to `step`. */
export function policyPair(seed: number, vocabulary: number, step: number, share: number) {
  const next = uniformStream(seed);
  const made = new Map<string, number[][]>();
  const at = (prefix: readonly number[]) => {
    if (!made.has(prefix.join())) {
      const logits = Array.from({ length: vocabulary }, () => 3 * next());
      const reach = next() < share ? step : 0;
      const pair = [logits, logits.map((x) => x + reach * (2 * next() - 1))].map((each) =>
        each.map(Math.exp),
      );
      made.set(
        prefix.join(),
        pair.map((weights) => weights.map((w) => w / sum(weights))),
      );
    }
    return made.get(prefix.join())!;
  };
  return [0, 1].map((side) => (prefix) => at(prefix)[side]!) satisfies TinyPolicy[] as [
    TinyPolicy,
    TinyPolicy,
  ];
}

/** Every response of `horizon` tokens, and the exact divergences between the policies. */
export function enumerate(p: TinyPolicy, q: TinyPolicy, horizon: number) {
  let all: number[][] = [[]];
  for (let t = 0; t < horizon; t++)
    all = all.flatMap((prefix) => p(prefix).map((_, token) => [...prefix, token]));
  const rows = all.map((tokens) => {
    const contexts = tokens.map((_, t) => tokens.slice(0, t));
    const [ps, qs] = [p, q].map((policy) =>
      contexts.map((prefix, t) => policy(prefix)[tokens[t]!]!),
    ) as [number[], number[]];
    return {
      tokens,
      ps,
      qs,
      p: product(ps),
      q: product(qs),
      ratios: qs.map((x, t) => x / ps[t]!),
      kls: contexts.map((prefix) => klOf(p(prefix), q(prefix))),
      tvs: contexts.map((prefix) => tvOf(p(prefix), q(prefix))),
    };
  });
  const expected = (of: (row: (typeof rows)[number], index: number) => number) =>
    sum(rows.map((row, i) => row.p * of(row, i)));
  const divergences = {
    horizon,
    maxKl: Math.max(...rows.flatMap((row) => row.kls)),
    maxTv: Math.max(...rows.flatMap((row) => row.tvs)),
    sequenceKl: expected((row) => sum(row.kls)),
    sequenceTv: tvOf(
      rows.map((row) => row.p),
      rows.map((row) => row.q),
    ),
    meanTv: Array.from({ length: horizon }, (_, t) => expected((row) => row.tvs[t]!)),
  };
  /** For a reward per row: the true gain, the surrogate, and the surrogate's error. */
  const judge = (rewards: readonly number[]) => {
    const gain = sum(rows.map((row, i) => (row.q - row.p) * rewards[i]!));
    const surrogate = expected((row, i) => rewards[i]! * sum(row.ratios.map((r) => r - 1)));
    return { gain, surrogate, error: gain - surrogate };
  };
  /** The error is linear in the rewards, so these two, of 0s and 1s, give its extremes. */
  const worstRewards = [1, -1].map((sign) =>
    rows.map(({ ratios }) =>
      Number(sign * (product(ratios) - 1 - sum(ratios.map((r) => r - 1))) > 0),
    ),
  );
  return { rows, divergences, expected, judge, worstRewards };
}
