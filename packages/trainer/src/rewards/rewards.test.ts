import { describe, expect, test } from 'vitest';

import { exactReward, numberReward, type Reward, type Rewards } from '../index.js';
import { nameRewards } from './rewards.js';
import { judge } from './verdicts.js';

const input = (completion: string, answer?: unknown) => {
  const example = { prompt: 'Why?', answer };
  return { ...example, completion, tokens: [], truncated: false, example };
};
const scoreOf = (reward: Reward, completion: string, answer: unknown) =>
  reward.score(input(completion, answer));
const verdictOf = async (rewards: Rewards) =>
  (await judge(nameRewards(rewards), [input('Because.')], 0.05))[0]!;

describe('several rewards', () => {
  test('add up by weight, sync or async, leaving out nulls', async () => {
    const rewards = [
      () => true,
      { score: () => Promise.resolve(2), weight: -0.25 },
      { score: () => null, weight: 9 },
    ];
    expect(await verdictOf(rewards)).toMatchObject({ reward: 0.5, scores: [1, 2, null] });
  });

  test('give null, not 0, when none can judge', async () => {
    expect((await verdictOf([() => null, () => null])).reward).toBeNull();
  });

  test('get distinct names', () => {
    const brevity = () => 0;
    const names = nameRewards([brevity, brevity, () => 0, { score: () => 0 }]).map(
      ({ name }) => name,
    );
    expect(names).toEqual(['brevity', 'brevity_2', 'reward', 'reward_4']);
  });

  test.each<[() => any, string]>([
    [() => NaN, 'returned NaN'],
    [() => 1e39, 'returned 1e+39'],
    [() => '1', 'returned "1"'],
    [() => undefined, 'returned undefined'],
    [() => JSON.parse('{'), 'threw'],
    [
      () => {
        throw Object.create(null);
      },
      'threw "an object with no message"',
    ],
    [() => new Promise(() => undefined), 'took over 0.05 s'],
  ])('a faulty one is named, with what it was judging %#', async (score, what) => {
    const failure = verdictOf({ name: 'judge', score });
    await expect(failure).rejects.toThrow(`The reward "judge" ${what}`);
    await expect(failure).rejects.toThrow('the prompt "Why?" and the response "Because."');
  });
});

describe('exact', () => {
  test.each([
    [' Positive.\n', 'positive', true],
    ['**"Negative"**', 'negative', true],
    ['ＰＡＲＩＳ', ['Lyon', 'Paris'], true],
    ['18', 18, true],
    ['Да', 'да', true],
    ['not positive', 'positive', false],
    ['positive or negative', 'positive', false],
    ['-5', 5, false],
    ['.5', 5, false],
    ['', '*', false],
    ['1000', '1,000', true],
    ['18', '$18', true],
    ['$18.00', 18, true],
    ['18', '18.0', true],
    ['42', '4.2E+01', true],
    ['-5', '-$5', true],
    ['-5', '–5', true],
    ['−5', -5, true],
    ['100000', '1,00,000', true],
    ['1000', '1\u202f000 €', true],
    ['18', '١٨', true],
    ['1,5', '1,5', true],
    ['1.5', '1,5', true],
    ['15', '1,5', false],
    ['1', '1,000', false],
    ['18', '180', false],
    ['134', '0134', false],
    ['12345678901234567891', '12345678901234567890', false],
    ['18', 'She sells 9.\n#### 18', true],
  ])('%j for %j is %s', (completion, answer, right) => {
    expect(scoreOf(exactReward(), completion, answer)).toBe(right);
  });

  test('a wrong choice is still well formed', () => {
    const { isWellFormed } = exactReward({ choices: ['yes', 'no'] });
    expect(['No.', 'maybe'].map((text) => isWellFormed!(input(text, 'yes')))).toEqual([
      true,
      false,
    ]);
  });
});

describe('number', () => {
  test.each([
    ['3 + 4 = 7 pens, so 9 are left.', 9, true],
    ['It costs $1,250.00.', '1250', true],
    ['#### 18\nThat took 2 steps', 'She sells 9.\n#### 18', true],
    ['So \\boxed{\\frac{3}{4}} of 12', 0.75, true],
    ['The answer is 3 + 4 = 7 apples in 2 bags', 7, true],
    ['It fell to −3 degrees', -3, true],
    ['a loss of -$5', -5, true],
    ['10-3', 3, true],
    ['It is 3, 4,5', 5, true],
    ['about .5', '1/2', true],
    ['0.3333333', '1/3', true],
    ['He left.5', 5, true],
    ['18', '$18.0', true],
    ['0', 0, true],
    ['1000001', 1_000_000, false],
    ['-7', 7, false],
    ['7 or 8', 7, false],
    ['no idea', 0, false],
    ['1000', '1,000', true],
    ['1.5', '1,5', true],
    ['5', '1,5', false],
    ['1234.5', '1.234,50 €', true],
    ['1000000', "1'000'000", true],
    ['1000', '1 000', true],
    ['答案是-5', -5, true],
    ['उत्तर १८ है', '18', true],
    ['150000000000', '1.5E+11', true],
    ['½', 0.5, true],
    ['18', '18 dollars', true],
  ])('%j for %j is %s', (completion, answer, right) => {
    expect(scoreOf(numberReward(), completion, answer)).toBe(right);
  });

  test.each(['3 or 4', '1 1/2', '1½', '3:30', '2024-01-05', '(5)', '5-', '1,5 kg'])(
    'refuses the answer %j, which is not one number',
    (answer) => {
      expect(numberReward().check!({ prompt: 'p', answer })).toContain('could mean');
    },
  );

  test.each([
    ['12 m²', 12],
    ['12m³', 12],
    ['12 cm2', 12],
    ['12 ㎡', 12],
    ['9.8 m s⁻²', 9.8],
    ['12 \\text{m}^{2}', 12],
    ['12 kg of CO₂', 12],
    ['10²', 100],
    ['2¹⁰', 1024],
    ['2^{10}', 1024],
    ['-3²', -9],
    ['10⁻³', 0.001],
    ['3/10²', 0.03],
    ['6.02 × 10²³', 6.02e23],
    ['¹⁄₂', 0.5],
    ['–5', -5],
    ['−5', -5],
    ['‑5', -5],
    ['—5', -5],
    ['–$5', -5],
    ['about –5 °C', -5],
    ['the total—5 pens', 5],
    ['5 million', 5_000_000],
    ['$4.1 Million', 4_100_000],
    ['2 hundred thousand people', 200_000],
    ['1/2 billion', 500_000_000],
    ['3万', 30_000],
    ['4 marbles', 4],
    ['5 km', 5],
    ['5 millimetres', 5],
  ])('%j is %d, in a response and in an answer', (written, value) => {
    const { check, answerOf } = numberReward();
    expect(answerOf!(input(written))).toBe(String(value));
    expect(check!({ prompt: 'p', answer: written })).toBeUndefined();
    expect(scoreOf(numberReward(), String(value), written)).toBe(true);
  });

  test.each([
    ...['4-Mar', 'Mar-04', 'March 4', '4th of March', '04. Mrz', '4-ene', 'So:\n#### 4-Mar'].map(
      (answer) => [answer, 'looks like a date'],
    ),
    ...['5k', '5 M', '$5m', '2bn'].map((answer) => [answer, 'a unit or a multiplier']),
    ...['3 dozen', '5 Millionen', '5 thousandths', '2 and a half'].map((answer) => [
      answer,
      'has a word',
    ]),
    ...['√2', '2π', '2^n', '<5', '– 5', '10:10'].map((answer) => [answer, 'has a sign']),
    ...['5–', '3–5', '(-3)²', '101₂'].map((answer) => [answer, 'could mean']),
  ])('refuses the answer %j: %s', (answer, why) => {
    expect(numberReward().check!({ prompt: 'p', answer })).toContain(why);
  });

  test('refuses an example whose answer holds no number', () => {
    expect(numberReward().check!({ prompt: 'p', answer: 'positive' })).toContain('holds no number');
  });
});

test('exact does not take a power for a longer number', () => {
  const scoreOf = (completion: string) => exactReward().score({ completion, answer: '10²' } as any);
  expect(['102', '10²', '10^2'].map(scoreOf).map(Number)).toEqual([0, 1, 1]);
});
