import { type Algorithm, grpo, ppo } from '@polopt/algorithms';
import { methods, onBase } from '@polopt/algorithms/internal';
import type { ColumnInput } from '@polopt/trainer';
import { expect, test } from 'vitest';

import { run, tinyPolicy } from '../../testing/lab.js';

const named = methods.flatMap(({ exports }) => exports.filter((each) => typeof each !== 'string'));

const columnsOf = ({ tokens }: ColumnInput) => {
  const byToken = (of: (id: number, i: number) => number | number[]) => ({
    byToken: tokens.map(of),
  });
  return {
    rubricVerdicts: [tokens[0]! % 2 ? 1 : -1],
    rubricRelevances: byToken((id) => [id]),
    implicitLogProbs: byToken((id) => -id),
    questionGains: [0.5],
    questionIds: byToken((_, i) => (i === 0 ? 0 : -1)),
    answerMask: byToken((_, i) => i),
    segmentIds: byToken((_, i) => i),
    segmentScores: [2, 4, 6],
    selfVerdicts: tokens[0]! % 2,
    formatRewards: 1,
    critiqueMask: byToken((_, i) => i),
  };
};
const provides = Object.keys(columnsOf({ tokens: [0] } as any));

test.each(named.flatMap((each) => each.trials.map((options) => ({ ...each, options }))))(
  'train runs $name with $options',
  async ({ kind, name, make, options }) => {
    const made = make(options) as any;
    const algorithm: Algorithm<string, string> =
      kind === 'curriculum' ? grpo() : name === 'valueLoss' ? made(ppo()) : onBase(made);
    const { lines } = await run({
      algorithm,
      curriculum: kind === 'curriculum' ? made : undefined,
      teachers: algorithm.needs.includes('teacherLogProbs') ? tinyPolicy('123abc', 1) : undefined,
      data: ['1', '2', '3', '11', '22', '33'].map((prompt) => ({
        ...{ prompt, answer: 2, views: ['a'], rewardsBefore: 0.5, target: 'ab', hints: 'c' },
      })),
      rewards: [
        { score: ({ tokens }) => tokens[0]! % 2, provides, columnsOf },
        ({ tokens }) => tokens.length / 3,
      ],
      steps: 1,
      maxNewTokens: 3,
    });
    expect(lines).toHaveLength(1);
    expect(lines[0].grad_norm).toBeGreaterThan(0);
  },
);
