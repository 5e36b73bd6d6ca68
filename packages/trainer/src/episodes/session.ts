import { PoloptError } from '@polopt/core';
import { messageOf, parse } from '@polopt/core/internal';
import type { z } from 'zod';

import { copyOf } from '../prompts/example.js';
import { Allowance, Overdue } from '../time-limit.js';
import {
  type Episodes,
  type ResetInput,
  resetSchema,
  type TurnInput,
  stepSchema,
} from './environment.js';

const catchAdvice =
  'To let the model learn from a bad call, catch the error and return it as the observation.';

/** The environment's side of one episode: its state, its share of time, and checks on its answers. */
export class Session {
  private readonly ended = new AbortController();
  private readonly input: ResetInput;
  private readonly allowance: Allowance;
  /** The newest that the environment returned. */
  state: unknown;

  constructor(
    private readonly episodes: Episodes,
    start: Omit<ResetInput, 'signal'>,
  ) {
    this.input = { ...start, example: copyOf(start.example), signal: this.ended.signal };
    this.allowance = new Allowance(episodes.episodeTimeout);
  }

  reset(): Promise<z.output<typeof resetSchema>> {
    const { environment } = this.episodes;
    return this.ask('reset', resetSchema, () =>
      environment.reset ? environment.reset(this.input) : {},
    );
  }

  step(
    action: Pick<TurnInput, 'response' | 'truncated' | 'turn'>,
  ): Promise<z.output<typeof stepSchema>> {
    const input = { ...this.input, ...action, state: this.state };
    return this.ask('step', stepSchema, () => this.episodes.environment.step(input));
  }

  /** Tells any tool that is still at work that nothing waits for it. */
  close(): void {
    this.ended.abort();
  }

  private async ask<Result extends { state?: unknown }>(
    name: string,
    schema: z.ZodType<Result>,
    work: () => unknown,
  ): Promise<Result> {
    const answer = await this.allowance.spendOn(work).catch((cause: unknown) => {
      const what =
        cause instanceof Overdue
          ? `passed the limit of ${this.episodes.episodeTimeout} s for an episode (\`episodeTimeout\`)`
          : `threw ${JSON.stringify(messageOf(cause).slice(0, 500))}`;
      const advice = name === 'step' && !(cause instanceof Overdue) ? ` ${catchAdvice}` : '';
      throw new PoloptError('ENVIRONMENT_FAILED', `The environment's ${name} ${what}.${advice}`, {
        cause,
      });
    });
    const owner = `The result of the environment's ${name}`;
    const result = parse(owner, schema, answer, 'ENVIRONMENT_FAILED');
    if (result.state !== undefined) this.state = result.state;
    return result;
  }
}
