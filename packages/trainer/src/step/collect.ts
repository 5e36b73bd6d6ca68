/** The first half of a step: sampling, scoring and preparing. It changes nothing. */
import * as tf from '@tensorflow/tfjs';
import {
  concatRollouts,
  meanOver,
  type Metrics,
  prepare,
  type Prepared,
  readMetrics,
  type Rollouts,
  type Sequences,
  type Tensors,
} from '@polopt/core';
import { type Own, scoped, selectedRows, sizeOf, takeRows } from '@polopt/core/internal';

import { suppliedColumns, withColumns } from '../columns/supply.js';
import { withSecondTries } from '../sampling/second-try.js';
import { choosePrompts, roundSize } from '../sampling/curriculum.js';
import type { CourseProgress } from '../progress.js';
import { type Draw, drawWith, type Group } from '../sampling/draw.js';
import { checkSomePlayed } from '../episodes/play.js';
import type { Job } from '../job.js';
import { toRollouts } from './rollouts.js';
import type { Progress } from '../progress.js';
import { meanOf, type Sample, tokensIn } from '../sampling/samples.js';

/** What a step trains on. The caller owns `batches`. */
export type Collected = Prepared<Sequences> & {
  /** Every response that was drawn, whether or not it is trained on. */
  samples: Sample[];
  /** Their tokens, and those of any greedy responses. */
  sampledTokens: number;
  /** How many rounds of sampling followed the first, and how many groups are missing even so. */
  refills: number;
  missingGroups: number;
  startedAt: number;
  /** The seconds spent waiting for scored responses, and the staleness of each group. */
  idleSeconds: number;
  staleness: number[];
  /** Under a curriculum, each group's prompt, and its state once it had chosen them all. */
  prompts: number[];
  course?: CourseProgress;
};

type Drawn = Rollouts & Sequences;

const isSecondTry = ({ firstTryTokens }: Group): boolean => firstTryTokens !== undefined;

/** The rounds of sampling of one step, and the rollouts that they add up to. */
class Rounds {
  count = 0;
  idleSeconds = 0;
  readonly groups: Group[] = [];
  readonly samples: Sample[] = [];
  readonly prompts: number[] = [];
  course: CourseProgress | undefined;
  private readonly parts: Drawn[];

  constructor(
    private readonly job: Job,
    private readonly progress: Progress,
    private readonly draw: Draw,
    private readonly own: Own,
  ) {
    this.course = progress.course;
    this.parts = own([]);
  }

  get sampledTokens(): number {
    return this.groups.reduce(
      (sum, { samples, greedy, firstTryTokens = 0 }) =>
        sum + tokensIn([...samples, ...greedy]) + firstTryTokens,
      0,
    );
  }

  /** Draws and scores a group for each of up to `count` more prompts. */
  async add(count: number): Promise<void> {
    const { job, progress, course } = this;
    const first = this.groups.length;
    const position = progress.position + first;
    const choice = await choosePrompts(job, { ...progress, position, course }, count);
    const askedAt = performance.now();
    const groups = await withSecondTries(
      job,
      position,
      choice.problems,
      await this.draw(position, choice.problems),
    );
    this.idleSeconds += (performance.now() - askedAt) / 1000;

    const numbered = (kind: 'samples' | 'greedy'): Sample[] =>
      groups.flatMap((group, i) => group[kind].map((sample) => ({ ...sample, group: first + i })));
    const [samples, greedy] = [await withColumns(job, numbered('samples')), numbered('greedy')];
    if (first === 0) checkSomePlayed(samples);
    const stale = groups.some((group) => group.staleness > 0 || isSecondTry(group));
    this.parts.push(await toRollouts({ samples, greedy }, job, stale));
    this.groups.push(...groups);
    this.samples.push(...samples);
    this.prompts.push(...choice.prompts);
    this.course = choice.course;
    this.count++;
  }

  /** The rollouts of all rounds, which last as long as the step's scope. */
  rollouts(): Drawn {
    if (this.parts.length > 1) this.parts.push(concatRollouts(this.own(this.parts.splice(0))));
    const joined = this.parts[0] as Drawn;
    return {
      ...joined,
      ...this.own(tf.tidy(() => suppliedColumns(this.samples, sizeOf(joined.mask, 1)))),
    };
  }

  /** The groups that the algorithm selects, by their place in the step. */
  async selected(): Promise<number[]> {
    const rows = await selectedRows(this.job.algorithm, this.rollouts(), this.progress.state);
    return [...new Set(rows.map((row) => (this.samples[row] as Sample).group))];
  }
}

/** Samples until `promptsPerStep` groups are selected, or it must give up. Gives the first group too many. */
async function fill(rounds: Rounds, job: Job, progress: Progress): Promise<number | undefined> {
  const { promptsPerStep: wanted, maxRefills, tokenBudget = Infinity } = job.settings;
  let selected: number[] = [];
  do {
    const [drawn, found] = [rounds.groups.length, selected.length];
    // As many as the share selected so far suggests, and half as many again to end in one round.
    const likely = found > 0 ? Math.ceil((1.5 * (wanted - found) * drawn) / found) : wanted;
    await rounds.add(
      roundSize(job, { wanted, drawn, selected: found }) ?? Math.min(wanted, likely),
    );
    selected = await rounds.selected();
  } while (
    selected.length < wanted &&
    rounds.count <= maxRefills &&
    progress.sampledTokens + rounds.sampledTokens < tokenBudget
  );
  return selected[wanted];
}

/** The mean over sampled tokens of ln(policy / starting policy), an unbiased estimate of their KL. */
const klFromStart = ({ oldLogProbs, refLogProbs, mask }: Drawn & Tensors<'refLogProbs'>): Metrics =>
  tf.tidy(() => ({ 'kl/from_start': meanOver(tf.sub(oldLogProbs, refLogProbs), mask) }));

/**
 * Samples, scores and prepares the next rollout batch. Where a step asks for it, more prompts are
 * sampled until `promptsPerStep` groups are selected, and any beyond that are left out.
 */
export async function collect(
  job: Job,
  progress: Progress,
  draw = drawWith(job),
): Promise<Collected> {
  const startedAt = performance.now();
  const { promptsPerStep, groupSize, logKl } = job.settings;
  const refilled = job.algorithm.steps.some((step) => step.refill);
  return scoped(async (own) => {
    const rounds = new Rounds(job, progress, draw, own);
    let surplus: number | undefined;
    if (refilled) surplus = await fill(rounds, job, progress);
    else await rounds.add(promptsPerStep);

    const all = rounds.rollouts();
    const kl = logKl
      ? await readMetrics(own(klFromStart(all as Drawn & Tensors<'refLogProbs'>)))
      : {};
    const kept =
      surplus === undefined
        ? all
        : (own(takeRows(all, [...Array(surplus * groupSize).keys()])) as Drawn);
    const { batches, state, metrics } = await prepare(job.algorithm, kept, progress.state);
    const groups = new Set(batches.find(({ kind }) => kind === 'fresh')?.layout.groupIds).size;
    const { samples, sampledTokens, idleSeconds, prompts, course } = rounds;
    return {
      batches,
      state,
      metrics: {
        ...metrics,
        ...kl,
        ...(job.course?.curriculum.secondTry && {
          second_tries: meanOf(rounds.groups.map(isSecondTry)) ?? 0,
        }),
      },
      samples,
      sampledTokens,
      refills: rounds.count - 1,
      missingGroups: refilled ? Math.max(promptsPerStep - groups, 0) : 0,
      startedAt,
      idleSeconds,
      staleness: rounds.groups.map((group) => group.staleness),
      prompts,
      course,
    };
  });
}
