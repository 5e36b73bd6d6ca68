/** The Gaussian pass-rate curriculum with domain balance (arXiv 2604.03044, equations 6 and 7). */
import { type Curriculum, type CurriculumData, PoloptError } from '@polopt/core';
import { parse, show, suggest, uniformStream } from '@polopt/core/internal';
import { z } from 'zod';

import { mean, sum } from './numbers.js';

const share = z.number().min(0).max(1);

const schema = z.strictObject({
  /** μ₀: the pass rate that is favoured at the start. Default 0.8. */
  from: share.default(0.8),
  /** The pass rate that is favoured at the end. Default 0.2. */
  to: share.default(0.2),
  /** σ: the width of the bell. Default 0.15. */
  width: z.number().min(1e-6).default(0.15),
  /** How many responses measure a prompt that has no `pass_rate`. Default 10. */
  responses: z.int().min(1).max(1024).default(10),
  /** Every domain's weight. By default, the square root of how many prompts it has left. */
  domainWeights: z.record(z.string(), z.number().nonnegative()).optional(),
});

const stateSchema = z
  .object({
    /** Each prompt's pass rate before training, or null if no response could be scored. */
    passRates: z.array(share.nullable()),
    /** Each prompt's domain. */
    domains: z.array(z.string()),
  })
  .refine(
    ({ passRates, domains }) => passRates.length === domains.length,
    'Give one domain for each pass rate',
  );

/** Options of {@link gaussianCurriculum}. */
export type GaussianCurriculumOptions = z.input<typeof schema>;
/** What {@link gaussianCurriculum} remembers. */
export type GaussianCurriculumState = z.output<typeof stateSchema>;
type Settings = z.output<typeof schema>;

function refuse(message: string): never {
  throw new PoloptError('INVALID_DATA', `The gaussian curriculum: ${message}`);
}

function checkWeights(domains: readonly string[], { domainWeights }: Settings): void {
  if (!domainWeights) return;
  const present = new Set(domains);
  const unknown = Object.keys(domainWeights).find((name) => !present.has(name));
  if (unknown !== undefined) {
    const advice = present.size === 1 && present.has('') && 'Add a "domain" column.';
    refuse(
      `no prompt has the domain ${show(unknown)}. ${advice || suggest(unknown, [...present].slice(0, 100))}`,
    );
  }
  const missing = domains.find((name) => !Object.hasOwn(domainWeights, name));
  if (missing !== undefined) refuse(`"domainWeights" lacks ${show(missing)}. Give it a weight.`);
}

function probabilities(
  { passRates, domains }: GaussianCurriculumState,
  done: number,
  { from, to, width, domainWeights }: Settings,
): number[] {
  const centre = from + (to - from) * done;
  const members = new Map<string, { prompt: number; distance: number }[]>();
  passRates.forEach((passRate, prompt) => {
    if (passRate === null || passRate === 1) return;
    const domain = domains[prompt] ?? '';
    if (!members.has(domain)) members.set(domain, []);
    members.get(domain)?.push({ prompt, distance: (passRate - centre) ** 2 / (2 * width ** 2) });
  });

  const weights = passRates.map(() => 0);
  for (const [domain, prompts] of members) {
    // Measured from the nearest prompt, so that a narrow bell cannot underflow a whole domain.
    const nearest = prompts.reduce((least, { distance }) => Math.min(least, distance), Infinity);
    const total = sum(prompts.map(({ distance }) => Math.exp(nearest - distance)));
    const domainWeight = domainWeights?.[domain] ?? Math.sqrt(prompts.length);
    for (const { prompt, distance } of prompts) {
      weights[prompt] = (domainWeight * Math.exp(nearest - distance)) / total;
    }
  }
  const total = sum(weights);
  if (total === 0) {
    refuse(
      'no prompt is left, since each always passes, has no score or is in a domain of weight 0. Use harder prompts, or no curriculum.',
    );
  }
  return weights.map((weight) => weight / total);
}

/**
 * Each prompt's chance to be drawn when the share `done` of the training is over. A domain's total is
 * fixed, and within it a prompt weighs `exp(−(passRate − μ)² / 2σ²)`. A pass rate of 1 gets 0.
 */
export function gaussianPromptProbabilities(
  input: {
    readonly passRates: readonly (number | null)[];
    readonly domains?: readonly string[];
    readonly done: number;
  },
  options: GaussianCurriculumOptions = {},
): number[] {
  const owner = 'gaussianPromptProbabilities';
  const settings = parse(owner, schema, options);
  const { done, domains = input.passRates.map(() => ''), passRates } = input;
  const given = { passRates, domains, done };
  const checked = parse(owner, stateSchema.safeExtend({ done: share }), given, 'INVALID_VALUE');
  checkWeights(checked.domains, settings);
  return probabilities(checked, done, settings);
}

/** Independent draws, each by a binary search of the running total. */
function draw(chances: readonly number[], count: number, seed: number): number[] {
  let total = 0;
  const ends = chances.map((chance) => (total += chance));
  const next = uniformStream(seed);
  return Array.from({ length: count }, () => {
    const point = next() * total;
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] ?? 0) > point) high = middle;
      else low = middle + 1;
    }
    return low;
  });
}

/** The data's two columns. A table's cells are text, and an empty one is no value. */
function readColumns({ examples }: CurriculumData): GaussianCurriculumState {
  const cell = (value: unknown, column: string, index: number): string => {
    if (typeof value === 'string' || typeof value === 'number') return String(value).trim();
    if (value === undefined || value === null) return '';
    return refuse(`example ${index + 1} has the ${column} ${show(value)}. Give text or a number.`);
  };
  return {
    passRates: examples.map(({ pass_rate: given }, index) => {
      const text = cell(given, 'pass_rate', index);
      if (text === '') return null;
      if (Number(text) >= 0 && Number(text) <= 1) return Number(text);
      return refuse(
        `example ${index + 1} has the pass_rate ${show(given)}. Give a number from 0 to 1, or none to have it measured.`,
      );
    }),
    domains: examples.map(({ domain }, index) => cell(domain, 'domain', index)),
  };
}

/**
 * Draws prompts by {@link gaussianPromptProbabilities}, with replacement: easy ones first and hard ones
 * last, with each domain's share fixed. It reads the columns `pass_rate` and `domain`, and before the
 * first step it measures each prompt that has no pass rate.
 */
export function gaussianCurriculum(
  options: GaussianCurriculumOptions = {},
): Curriculum<GaussianCurriculumState> {
  const settings = parse('gaussian', schema, options);
  return {
    name: 'gaussian',
    options: settings,
    schema: stateSchema,
    check(data) {
      const { passRates, domains } = readColumns(data);
      checkWeights(domains, settings);
      probabilities({ passRates: passRates.map((rate) => rate ?? 0), domains }, 0, settings);
    },
    async start(context) {
      const { passRates, domains } = readColumns(context);
      const unknown = passRates.flatMap((rate, prompt) => (rate === null ? [prompt] : []));
      const measured = unknown.length > 0 ? await context.measure(unknown, settings.responses) : [];
      for (const { prompt, passRate } of measured) passRates[prompt] = passRate;
      return { passRates, domains };
    },
    choose: (state, { count, done, seed }) => ({
      prompts: draw(probabilities(state, done, settings), count, seed),
      state,
    }),
    observe: (state, outcomes) => ({
      state,
      metrics: {
        'gaussian/pass_rate': mean(outcomes.map(({ prompt }) => state.passRates[prompt] ?? 0)),
      },
    }),
  };
}
