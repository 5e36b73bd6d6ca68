import { dapo, ppo } from 'polopt';
import type { LocalPolicy } from 'polopt/lm';
import { train } from 'polopt/trainer';
import { test } from 'vitest';

import type { RemotePolicy } from './index.js';

declare const remote: RemotePolicy;
declare const local: LocalPolicy;
const rest = { data: [], rewards: () => 1, out: 'run' };

test('train takes a recipe only with a policy that has its outputs', () => {
  void train({ ...rest, policy: remote, algorithm: dapo() });
  void train({ ...rest, policy: local, algorithm: ppo() });
  // @ts-expect-error A server gives no values.
  void train({ ...rest, policy: remote, algorithm: ppo() });
});
