import type { Evaluation, TrainEvent } from '@polopt/trainer';
import { SingleBar } from 'cli-progress';

import { duration, note, percent, say } from './terminal.js';

/** An evaluation in one line. The share of well-formed answers tells format from skill. */
export function describeEvaluation(result: Evaluation): string {
  const { accuracy, examples, wellFormed, accuracyWhenWellFormed, truncated } = result;
  return [
    `accuracy ${percent(accuracy)} of ${examples}`,
    ...(wellFormed === null ? [] : [`well-formed ${percent(wellFormed)}`]),
    ...(accuracyWhenWellFormed === null
      ? []
      : [`right among those ${percent(accuracyWhenWellFormed)}`]),
    ...(truncated > 0 ? [`cut off ${percent(truncated)}`] : []),
  ].join(', ');
}

/** Shows a run's events: a bar on a terminal, and otherwise plain lines. */
export class ProgressView {
  private bar: SingleBar | undefined;
  private steps = 0;
  private recentSeconds: number[] = [];
  private lastLineAt = -Infinity;

  readonly show = (event: TrainEvent): void => {
    switch (event.type) {
      case 'evaluating':
        this.close();
        return say(`Answering the held-out prompts ${event.when} training.`);
      case 'evaluated':
        return say(`  ${describeEvaluation(event.evaluation)}`);
      case 'start':
        this.steps = event.steps;
        if (event.step > 0) say(`Resuming after step ${event.step}.`);
        return this.draw(event.step, 'sampling');
      case 'step': {
        const { step, reward, step_time: seconds } = event.metrics;
        this.recentSeconds = [...this.recentSeconds.slice(-9), seconds ?? 0];
        const pace = this.recentSeconds.reduce((a, b) => a + b) / this.recentSeconds.length;
        const left = duration(pace * (this.steps - step));
        return this.draw(step, `reward ${reward?.toFixed(3) ?? 'none'}, ${left} left`);
      }
      case 'warning':
        return this.interject(`warning: ${event.message}`);
    }
  };

  /** Prints a line that the bar will not draw over. */
  interject(line: string): void {
    this.close();
    note(line);
  }

  close(): void {
    this.bar?.stop();
    this.bar = undefined;
  }

  private draw(step: number, status: string): void {
    if (!process.stdout.isTTY) {
      // At most a line every two seconds, so that quick steps do not flood a log.
      if (performance.now() - this.lastLineAt < 2000 && step < this.steps) return;
      this.lastLineAt = performance.now();
      return say(`step ${step}/${this.steps}: ${status}`);
    }
    if (!this.bar) {
      const format = '[{bar}] step {value}/{total}: {status}';
      this.bar = new SingleBar({ format, stream: process.stdout, barsize: 24, linewrap: true });
      this.bar.start(this.steps, step, { status });
    }
    this.bar.update(step, { status });
  }
}
