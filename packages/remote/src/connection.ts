/** HTTP to a Tinker server: the key, time-outs, retries and futures. */
import { PoloptError } from '@polopt/core';
import { messageOf } from '@polopt/core/internal';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

/** Where the server is, and how patient to be with it. Times are in seconds. */
export type ConnectionSettings = {
  readonly server: string;
  readonly requestTimeout: number;
  readonly resultTimeout: number;
  readonly retries: number;
};

/** One request. A body that is a function is made anew for each try; with none it is a GET. */
export type Call = {
  readonly path: string;
  readonly body?: object | (() => object);
  /** It changes the model, so it is sent again only if the server is known not to have taken it. */
  readonly once?: boolean;
};

/**
 * Why a try failed. `untaken`: the server did not act on it. `late`: no answer came in time.
 * `unclear`: it may have acted. `refused`: another try would fare the same.
 */
type Failure = {
  readonly kind: 'untaken' | 'late' | 'unclear' | 'refused';
  readonly reason: string;
  readonly retryAfter?: number;
};

const keyVariable = 'TINKER_API_KEY';
const [firstPause, longestPause] = [0.25, 60];
/** Requests fail by the hundred, so retries are reported at most this many seconds apart. */
const noticeEvery = 30;
const future = z.object({ request_id: z.string() });
const notReady = z.object({ type: z.literal('try_again') });

function kindOf(status: number): Failure['kind'] {
  if (status === 429) return 'untaken';
  if (status === 408) return 'late';
  return status === 425 || status >= 500 ? 'unclear' : 'refused';
}

/** What to do about a refusal, where the server's own words do not say. */
function hintFor(status: number, detail: string): string {
  if (status === 401 || status === 403) return `. Check ${keyVariable}`;
  return detail.includes('Maximum number of LoRA adapters')
    ? '. SkyRL frees the adapters of an ended run after some minutes; wait, or raise its max_lora_adapters'
    : '';
}

function networkFailure(error: unknown): Failure {
  if (error instanceof Error && error.name === 'TimeoutError') {
    return { kind: 'late', reason: 'no answer came in time' };
  }
  const cause = (error as { cause?: NodeJS.ErrnoException }).cause;
  return cause?.code === 'ECONNREFUSED'
    ? { kind: 'untaken', reason: 'nothing listens there' }
    : { kind: 'unclear', reason: `the connection failed (${messageOf(cause ?? error)})` };
}

function readReply<Reply>(text: string, schema: z.ZodType<Reply>): { reply: Reply } | Failure {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { kind: 'unclear', reason: 'its reply is not JSON' };
  }
  if (notReady.safeParse(json).success) return { kind: 'late', reason: 'it is not ready' };
  const { data, error } = schema.safeParse(json);
  if (!error) return { reply: data };
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  return { kind: 'unclear', reason: `its reply is malformed at "${path.join('.')}" (${message})` };
}

/** A Tinker server's address. Every failure is a {@link PoloptError} that is free of the key. */
export class Connection {
  // Not merely `private`, so that printing a policy does not show it.
  readonly #key = process.env[keyVariable]?.trim();

  private noticedAt = -Infinity;

  constructor(
    private readonly settings: ConnectionSettings,
    private readonly report: (line: string) => void,
  ) {}

  /** The checked reply to a request. */
  send<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
    return this.persist(call, () => this.attempt(call, schema));
  }

  /** Sends a request whose reply does not matter, and tries no more. */
  async notify(call: Call): Promise<void> {
    await this.attempt(call, z.unknown());
  }

  /** Queues some work, and gives the id of its future. */
  async submit(call: Call): Promise<string> {
    return (await this.send(call, future)).request_id;
  }

  /** Waits for the result of the work queued at `path`. Asking again never repeats the work. */
  result<Reply>(path: string, id: string, schema: z.ZodType<Reply>): Promise<Reply> {
    const { resultTimeout } = this.settings;
    const deadline = performance.now() + 1000 * resultTimeout;
    const poll = { path: 'retrieve_future', body: { request_id: id } };
    return this.persist({ path }, async () => {
      while (performance.now() < deadline) {
        const outcome = await this.attempt(poll, schema);
        if ('reply' in outcome || outcome.kind !== 'late') return outcome;
        await sleep(1000 * firstPause);
      }
      return { kind: 'refused', reason: `it had no result after ${resultTimeout} seconds` };
    });
  }

  /** Queues some work and waits for its result. */
  async run<Reply>(call: Call, schema: z.ZodType<Reply>): Promise<Reply> {
    return this.result(call.path, await this.submit(call), schema);
  }

  /** A file's bytes. The server answers with the address of its store. */
  download(path: string): Promise<Buffer> {
    return this.persist<Buffer>({ path }, async () => {
      const { resultTimeout } = this.settings;
      try {
        let response = await this.fetch(this.urlOf(path), resultTimeout);
        const store = response.headers.get('location');
        if (store) response = await this.fetch(new URL(store, response.url), resultTimeout);
        if (!response.ok) return await this.httpFailure(response);
        return { reply: Buffer.from(await response.arrayBuffer()) };
      } catch (error) {
        return networkFailure(error);
      }
    });
  }

  private urlOf(path: string): URL {
    return new URL(`${this.settings.server}/api/v1/${path}`);
  }

  /** Follows no redirect, and gives the key to the server alone. */
  private fetch(url: URL, seconds: number, body?: object): Promise<Response> {
    const key = url.origin === this.urlOf('').origin && this.#key;
    return fetch(url, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { 'content-type': 'application/json', ...(key && { 'x-api-key': key }) },
      redirect: 'manual',
      signal: AbortSignal.timeout(Math.ceil(1000 * seconds)),
    });
  }

  private async attempt<Reply>(
    { path, body }: Call,
    schema: z.ZodType<Reply>,
  ): Promise<{ reply: Reply } | Failure> {
    const json = typeof body === 'function' ? (body as () => object)() : body;
    try {
      const response = await this.fetch(this.urlOf(path), this.settings.requestTimeout, json);
      if (!response.ok) return await this.httpFailure(response);
      return readReply(await response.text(), schema);
    } catch (error) {
      return networkFailure(error);
    }
  }

  private async httpFailure(response: Response): Promise<Failure> {
    const { status, headers } = response;
    const detail = this.withoutKey(await response.text()).replace(/\s+/g, ' ');
    return {
      kind: kindOf(status),
      reason: `HTTP ${status} ${detail.slice(0, 300)}`.trim() + hintFor(status, detail),
      retryAfter: Number(headers.get('retry-after')) || 0,
    };
  }

  /** Tries until there is a reply, with pauses that double. */
  private async persist<Reply>(
    { path, once }: Call,
    attempt: () => Promise<{ reply: Reply } | Failure>,
  ): Promise<Reply> {
    for (let tries = 1; ; tries++) {
      const outcome = await attempt();
      if ('reply' in outcome) return outcome.reply;
      const { kind, reason, retryAfter = 0 } = outcome;
      if (kind === 'refused') throw this.failure(path, reason);
      if (once && kind !== 'untaken') {
        throw this.failure(path, `${reason}. It may have been applied, so it was not sent again`);
      }
      if (tries > this.settings.retries) throw this.failure(path, `${reason}, on try ${tries}`);
      if (tries > 1) this.noticeRetry(path, reason);
      const pause = Math.max(retryAfter, firstPause * 2 ** (tries - 1));
      await sleep(1000 * Math.min(pause, longestPause));
    }
  }

  private failure(path: string, reason: string): PoloptError {
    return new PoloptError('BACKEND_UNAVAILABLE', this.explain(path, reason));
  }

  private noticeRetry(path: string, reason: string): void {
    if (performance.now() - this.noticedAt < 1000 * noticeEvery) return;
    this.noticedAt = performance.now();
    this.report(`warning: ${this.explain(path, reason)} Trying again.`);
  }

  private explain(path: string, reason: string): string {
    return this.withoutKey(`The server at ${this.settings.server} failed at ${path}: ${reason}.`);
  }

  private withoutKey(text: string): string {
    return this.#key ? text.replaceAll(this.#key, `$${keyVariable}`) : text;
  }
}
