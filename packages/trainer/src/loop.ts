import { collect } from './collect.js';
import type { Evaluation } from './evaluate.js';
import type { Job } from './job.js';
import { learn, type StepMetrics } from './learn.js';
import { type Progress, saveCheckpoint } from './run-folder/checkpoints.js';
import { appendLog } from './run-folder/logs.js';
import type { Sample } from './samples.js';
import { explainShortfall, explainTies } from './ties.js';

/** What {@link train} reports as it goes. Later versions may add types. */
export type TrainEvent =
  | { type: 'evaluating'; when: 'before' | 'after' }
  | { type: 'evaluated'; when: 'before' | 'after'; evaluation: Evaluation }
  /** The steps begin. `step` is how many a checkpoint had finished, or 0. */
  | { type: 'start'; step: number; steps: number }
  | { type: 'step'; metrics: StepMetrics }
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

/** Runs steps until the last or until the signal, and leaves a checkpoint of where it stopped. */
export async function runSteps(
  job: Job,
  start: Progress,
  { out, signal, emit }: { out: string; signal?: AbortSignal; emit: (event: TrainEvent) => void },
): Promise<Progress> {
  const { steps, checkpointEvery, logCompletions } = job.settings;
  let [progress, saved] = [start, start];
  const checkpoint = async (): Promise<void> => {
    if (progress !== saved) await saveCheckpoint(out, job.policy, progress);
    saved = progress;
  };

  emit({ type: 'start', step: start.step, steps });
  while (progress.step < steps && !signal?.aborted) {
    // A failure while collecting, most often a reward's, finds the policy between steps and savable.
    const collected = await collect(job, progress).catch(async (error: unknown) => {
      await checkpoint();
      throw error;
    });
    const learned = await learn(job, progress, collected);
    progress = learned.progress;

    const { step, tiedSteps, shortSteps } = progress;
    await appendLog(out, 'metrics', [learned.metrics]);
    await appendLog(out, 'completions', completionEntries(step, collected.samples, logCompletions));
    if (step % checkpointEvery === 0) await checkpoint();
    emit({ type: 'step', metrics: learned.metrics });
    if (learned.tied && isMilestone(tiedSteps)) {
      emit({ type: 'warning', message: explainTies(step, collected.samples) });
    }
    if (collected.missingGroups > 0 && isMilestone(shortSteps)) {
      emit({ type: 'warning', message: explainShortfall(step, collected, job.settings) });
    }
  }
  await checkpoint();
  return progress;
}
