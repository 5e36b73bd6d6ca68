/** A server that speaks the protocol and has no model. It is there to fail on demand. */
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

import { connectPolicy, type ConnectPolicyOptions } from '../src/index.js';
import { listen, tinyModel } from './index.js';

/** A 429 or a redirect turns a request away. Every other fault strikes after it is carried out. */
export type Fault =
  number | 'broken JSON' | 'wrong JSON' | 'dropped connection' | 'silence' | 'try again';

type Request = { path: string; body: any; key: unknown };

/** The result of queued work. Every token has the log-prob −1, and a sample's seed picks its token. */
function resultOf({ path, body }: Request, round: (rate: number) => number) {
  const scores = ({ loss_fn_inputs }: any) => ({
    logprobs: { data: loss_fn_inputs.target_tokens.data.map(() => -1) },
  });
  const sequence = () => ({
    tokens: [6 + (body.sampling_params.seed % 5), 2],
    logprobs: [-1, -1],
    stop_reason: 'stop',
  });
  const results: Record<string, () => object> = {
    forward: () => ({ loss_fn_outputs: body.forward_input.data.map(scores) }),
    optim_step: () => ({
      metrics: {
        'skyrl.ai/grad_norm': 2,
        'skyrl.ai/learning_rate': round(body.adam_params.learning_rate),
      },
    }),
    save_weights: () => ({ path: `tinker://${body.model_id}/weights/${body.path}` }),
    save_weights_for_sampler: () => ({ sampling_session_id: `of-${body.model_id}` }),
    asample: () => ({ sequences: [sequence()] }),
  };
  return results[path]?.() ?? {};
}

/** `round` is what the server does to a learning rate. */
export async function fakeServer(round = Math.fround) {
  /** The requests that were carried out. A future's id is its place here. */
  const taken: Request[] = [];
  /** The next faults, by path, and as `result of PATH` for the polls of its futures. */
  const faults: Record<string, Fault[]> = {};

  function replyTo(request: Request) {
    const id = String(taken.push(request) - 1);
    if (request.path === 'retrieve_future')
      return resultOf(taken[Number(request.body.request_id)]!, round);
    const supported_models = [{ model_name: 'tiny/qwen3' }];
    return { supported_models, session_id: 'session', model_id: `model-${id}`, request_id: id };
  }

  const { url, close } = await listen((incoming, response) => {
    void text(incoming).then((sent) => {
      const path = incoming.url!.replace('/api/v1/', '');
      const request = { path, body: sent && JSON.parse(sent), key: incoming.headers['x-api-key'] };
      const awaited = path === 'retrieve_future' && taken[Number(request.body.request_id)]!.path;
      const fault = faults[awaited ? `result of ${awaited}` : path]?.shift();
      if (fault === 429) return response.writeHead(429).end();
      if (fault === 307) return response.writeHead(307, { location: '/api/v1/moved' }).end();
      const reply = JSON.stringify(replyTo(request));
      if (fault === 'silence') return;
      if (fault === 'dropped connection') return incoming.socket.destroy();
      if (typeof fault === 'number') {
        return response.writeHead(fault).end(`Failed with the key ${String(request.key)}`);
      }
      const garbled = {
        'broken JSON': reply.slice(0, -1),
        'wrong JSON': '[]',
        'try again': '{"type":"try_again"}',
      };
      return response.end(fault ? garbled[fault] : reply);
    });
  });

  return {
    ...{ url, close, taken, faults },
    bodies: (path: string) => taken.filter((each) => each.path === path).map(({ body }) => body),
    async connect(options: Partial<ConnectPolicyOptions> = {}) {
      const named = { server: url, model: 'tiny/qwen3', tokenizer: tinyModel };
      const policy = await connectPolicy({ ...named, retries: 2, ...options });
      onTestFinished(() => policy.dispose());
      return policy;
    },
  };
}
