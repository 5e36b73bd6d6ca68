/** The tasks of the standing comparison. Each is learned by the embedded default's small model. */
import { drawDigits, sorting, type Task } from '@polopt/experiments/internal';
import { exactReward } from '@polopt/trainer';
import { range } from 'd3-array';

import { gamble } from '../../packages/experiments/testing/gamble.js';

const reversal: Task = {
  summary: 'reverse 4 to 9 digits, as in 31415=51413',
  vocabulary: '0123456789=',
  longestPrompt: 10,
  maxNewTokens: 12,
  draw: (below) => {
    const digits = drawDigits(below, 4, 9);
    return { prompt: `${digits.join('')}=`, answer: digits.toReversed().join('') };
  },
  reward: exactReward(),
};

const addition: Task = {
  summary: 'add two numbers under 200, as in 047+185=232',
  vocabulary: '0123456789+=',
  longestPrompt: 8,
  maxNewTokens: 5,
  draw: (below) => {
    const [a, b] = [below(200), below(200)];
    const written = (x: number): string => String(x).padStart(3, '0');
    return { prompt: `${written(a)}+${written(b)}=`, answer: written(a + b) };
  },
  reward: exactReward(),
};

const mostPadding = 12;

/** The supervised start pads its answers, and the reward does not mind. */
const paddedSorting: Task = {
  ...sorting,
  summary: 'sort digits, after any number of dots, as in 31415=....1345',
  vocabulary: `${sorting.vocabulary}.`,
  maxNewTokens: sorting.maxNewTokens + mostPadding,
  draw: (below) => {
    const exercise = sorting.draw(below);
    return { ...exercise, lesson: '.'.repeat(below(mostPadding + 1)) + exercise.answer };
  },
  reward: {
    name: 'exact',
    score: ({ completion, answer }) => completion.replace(/^\.*/, '') === answer,
  },
};

const roads = 'abcd';
/** Two signs for each step of a walk. They tell the model how far it has come, and nothing else. */
const signAt = (step: number, which: number): string =>
  String.fromCharCode(0x100 + 2 * step + which);

/** The first token decides the reward. The start takes the right road two times in five. */
const fork = (steps: number): Task => ({
  summary: `take the road that the last digit names, then walk ${steps} steps`,
  vocabulary: `0123456789${roads}${range(2 * steps)
    .map((i) => signAt(0, i))
    .join('')}`,
  longestPrompt: 5,
  maxNewTokens: steps + 2,
  draw: (below) => {
    const digits = drawDigits(below, 5, 5);
    const walk = range(steps).map((step) => signAt(step, below(2)));
    const answer = roads.charAt((digits[4] ?? 0) % roads.length);
    const taken = below(5) === 0 ? answer : roads.charAt(below(roads.length));
    return { prompt: digits.join(''), answer, lesson: taken + walk.join('') };
  },
  reward: {
    name: 'road',
    score: ({ completion, answer }) => completion[0] === answer && completion.length >= steps,
  },
  lessonSteps: 200,
});

/** By the names that the results use. */
export const tasks = {
  sort: sorting,
  reverse: reversal,
  add: addition,
  'padded-sort': paddedSorting,
  gamble,
  'long-fork': fork(128),
  'short-fork': fork(4),
};
