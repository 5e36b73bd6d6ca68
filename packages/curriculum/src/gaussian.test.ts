import fc from 'fast-check';
import { expect, test, vi } from 'vitest';

import { outcome, started } from '../testing/index.js';
import { gaussianCurriculum, gaussianPromptProbabilities as chancesOf } from './index.js';

const close = (values: number[]) => values.map((x) => expect.closeTo(x, 9));
const total = (values: number[]) => values.reduce((a, b) => a + b, 0);

test('the bell moves from 0.8 to 0.2, and a prompt that always passes is dropped', () => {
  const passRates = [0.8, 0.5, 0.2, 1, null];
  // 0.3 is two widths, and 0.6 four.
  const [near, far] = [Math.exp(-2), Math.exp(-8)];
  const expected = (weights: number[]) => close([...weights.map((w) => w / total(weights)), 0, 0]);
  expect(chancesOf({ passRates, done: 0 })).toEqual(expected([1, near, far]));
  expect(chancesOf({ passRates, done: 0.5 })).toEqual(expected([near, 1, near]));
  expect(chancesOf({ passRates, done: 1 })).toEqual(expected([far, near, 1]));
});

test('domains weigh as the root of the prompts that they have left, or as they are told', () => {
  const input = { passRates: [0, 0, 0, 0, 1, 0.8], domains: Array.from('aaaabb'), done: 0 };
  expect(chancesOf(input)).toEqual(close([1 / 6, 1 / 6, 1 / 6, 1 / 6, 0, 1 / 3]));
  expect(chancesOf(input, { domainWeights: { a: 4, b: 6 } })).toEqual(
    close([0.1, 0.1, 0.1, 0.1, 0, 0.6]),
  );
  expect(chancesOf(input, { width: 1e-4 })).toEqual(close(chancesOf(input)));
});

test('a domain’s total is fixed, nearer prompts are likelier, and draws get no easier', () => {
  const prompt = fc.tuple(fc.nat(9), fc.constantFrom('a', 'b', 'constructor'));
  fc.assert(
    fc.property(fc.array(prompt, { minLength: 1, maxLength: 12 }), (prompts) => {
      const [passRates, domains] = [prompts.map(([n]) => n / 10), prompts.map(([, name]) => name)];
      const members = [...new Set(domains)].map((name) =>
        [...domains.keys()].filter((i) => domains[i] === name),
      );
      const roots = members.map(({ length }) => Math.sqrt(length));
      let earlier = Infinity;
      for (const done of [0, 0.3, 0.7, 1]) {
        const chances = chancesOf({ passRates, domains, done });
        const distance = (i: number) => Math.abs(passRates[i]! - (0.8 - 0.6 * done));
        members.forEach((some, d) => {
          const rising = some.toSorted((a, b) => distance(b) - distance(a)).map((i) => chances[i]!);
          expect(total(rising)).toBeCloseTo(roots[d]! / total(roots), 9);
          expect(rising).toEqual(close(rising.toSorted((a, b) => a - b)));
        });
        const expectedRate = total(chances.map((chance, i) => chance * passRates[i]!));
        expect(expectedRate).toBeLessThanOrEqual(earlier + 1e-12);
        earlier = expectedRate;
      }
    }),
  );
});

test('draws follow the probabilities', async () => {
  const state = { passRates: [1, 0.5, 0.5, 1, 0.5, 0.5, 0, 1], domains: Array.from('aaaaaabb') };
  const request = { count: 6000, done: 0, seed: 1, promptEntropies: vi.fn() };
  const { prompts } = await gaussianCurriculum().choose(state, request);
  [0, 1000, 1000, 0, 1000, 1000, 2000, 0].forEach((expected, prompt) => {
    const count = prompts.filter((each) => each === prompt).length;
    expect(Math.abs(count - expected)).toBeLessThanOrEqual(3 * Math.sqrt(expected));
  });
});

test('it reads the columns, from text too, and measures only the prompts with no pass rate', async () => {
  const examples = [{ pass_rate: ' 0.5', domain: 7 }, { pass_rate: '' }, { pass_rate: 0 }, {}];
  const measure = vi.fn().mockResolvedValue([outcome(1, [1, 0, 0, 0]), outcome(3, [])]);
  expect(await started(gaussianCurriculum(), examples, measure)).toEqual({
    passRates: [0.5, 0.25, 0, null],
    domains: ['7', '', '', ''],
  });
  expect(measure.mock.calls).toEqual([[[1, 3], 10]]);
});

test.each([
  [[{}, { pass_rate: '50%' }], {}, 'example 2 has the pass_rate "50%"'],
  [[{ pass_rate: 50 }], {}, 'from 0 to 1'],
  [[{ domain: ['a'] }], {}, 'Give text or a number'],
  [[{ pass_rate: 1 }], {}, 'no prompt is left'],
  [[{ domain: 'a' }], { domainWeights: { a: 0 } }, 'no prompt is left'],
  [[{ domain: 'maths' }], { domainWeights: { math: 1 } }, 'Did you mean "maths"?'],
  [[{}], { domainWeights: { math: 1 } }, 'Add a "domain" column'],
  [[{ domain: 'a' }, { domain: 'b' }], { domainWeights: { a: 1 } }, 'lacks "b"'],
])('refuses %j with %j', (examples, options, message) => {
  expect(() => gaussianCurriculum(options).check!({ examples, groupSize: 2 })).toThrow(message);
});

test('the plain function checks its input', () => {
  expect(() => chancesOf({ passRates: [0.5], done: 2 })).toThrow('"done" is 2');
  expect(() => chancesOf({ passRates: [0.5], domains: [], done: 0 })).toThrow('one domain');
});
