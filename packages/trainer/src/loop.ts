import { collect } from './collect.js';
import type { Evaluation } from './evaluate.js';
import type { Job } from './job.js';
import { learn, type StepMetrics } from './learn.js';
import { type Progress, saveCheckpoint } from './run-folder/checkpoints.js';
import { appendLog } from './run-folder/logs.js';
import type { Sample } from './samples.js';
import { pointsPassed, shareDone } from './schedule.js';
import { explainShortfall, explainTies } from './ties.js';

/** What {@link train} reports as it goes. Later versions may add types. */
export type TrainEvent =
  | { type: 'evaluating'; when: 'before' | 'after' }
  | { type: 'evaluated'; when: 'before' | 'after'; evaluation: Evaluation }
  /** Before the first step, a curriculum samples this many `responses` to each of these many `prompts`. */
  | { type: 'measuring'; prompts: number; responses: number }
  /** The steps begin. `step` is how many a checkpoint had finished. Under a `tokenBudget`, `steps` is null. */
  | { type: 'start'; step: number; steps: number | null }
  /** `done` is the share of the run that is over, from 0 to 1. */
  | { type: 'step'; metrics: StepMetrics; done: number }
  | { type: 'warning'; message: string };

/** Up to `count` responses, spread over the groups, as lines of `completions.jsonl`. */
function completionEntries(step: number, samples: readonly Sample[], count: number): object[] {
  const stride = Math.max(1, Math.floor(samples.length / count));
  return samples
    .filter((_, row) => row % stride === 0)
    .slice(0, count)
    .map(({ example: { prompt, answer }, text, reward, truncated }) => ({
      step,
      prompt,
      answer,
      completion: text,
      reward,
      truncated,
    }));
}

/** The 1st, 10th, 100th …: often enough for a warning to be seen, too seldom to bury the log. */
const isMilestone = (count: number): boolean => Number.isInteger(Math.log10(count));

/** An evaluation as part of a line of `metrics.jsonl`. */
const evaluationMetrics = (result: Evaluation): Record<string, number | null> => ({
  'eval/accuracy': result.accuracy,
  'eval/reward': result.reward,
  'eval/mean_length': result.meanLength,
  ...(result.passAtK !== undefined && { 'eval/pass_at_k': result.passAtK }),
});

type Surroundings = {
  out: string;
  signal?: AbortSignal;
  emit: (event: TrainEvent) => void;
  /** Evaluates the policy on the held-out data, if there is any. */
  test?: () => Promise<Evaluation>;
};

/**
 * Runs steps until the last or until the signal, and leaves a checkpoint of where it stopped. It also
 * gives the evaluation of the step that it stopped at, if that step had one.
 */
export async function runSteps(
  job: Job,
  start: Progress,
  { out, signal, emit, test }: Surroundings,
): Promise<{ progress: Progress; evaluation?: Evaluation }> {
  const { settings } = job;
  const { steps, tokenBudget, checkpointEvery, logCompletions } = settings;
  let [progress, saved] = [start, start];
  let evaluation: Evaluation | undefined;
  const checkpoint = async (): Promise<void> => {
    if (progress !== saved) await saveCheckpoint(out, job, progress);
    saved = progress;
  };

  emit({ type: 'start', step: start.step, steps: tokenBudget ? null : steps });
  while (shareDone(progress, settings) < 1 && !signal?.aborted) {
    // A failure while collecting, most often a reward's, finds the policy between steps and savable.
    const collected = await collect(job, progress).catch(async (error: unknown) => {
      await checkpoint();
      throw error;
    });
    const learned = await learn(job, progress, collected);
    const isDue = pointsPassed(learned.progress, settings) > pointsPassed(progress, settings);
    evaluation = isDue ? await test?.() : undefined;
    progress = learned.progress;

    const { step, tiedSteps, shortSteps } = progress;
    const metrics = { ...learned.metrics, ...(evaluation && evaluationMetrics(evaluation)) };
    await appendLog(out, 'metrics', [metrics]);
    await appendLog(out, 'completions', completionEntries(step, collected.samples, logCompletions));
    if (step % checkpointEvery === 0) await checkpoint();
    const done = shareDone(progress, settings);
    emit({ type: 'step', metrics, done });
    if (learned.tied && isMilestone(tiedSteps)) {
      emit({ type: 'warning', message: explainTies(step, collected.samples) });
    }
    // The end of the budget, and not the data, may have cut the last step's refills short.
    if (collected.missingGroups > 0 && isMilestone(shortSteps) && !(tokenBudget && done === 1)) {
      emit({ type: 'warning', message: explainShortfall(step, collected, settings) });
    }
  }
  await checkpoint();
  return { progress, evaluation };
}
