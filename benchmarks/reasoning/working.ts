/** Makes the working of a word problem from its answer, since the data has none. */

type Step = { text: string; result: number };

const operations: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** The operations on two numbers, in either order, that give a whole number of 0 or more. */
const stepsOn = (x: number, y: number): Step[] =>
  Object.entries(operations).flatMap(([sign, apply]) =>
    [[x, y] as const, [y, x] as const].flatMap(([a, b]) => {
      const result = apply(a, b);
      return Number.isInteger(result) && result >= 0
        ? { text: `${a} ${sign} ${b} = ${result}`, result }
        : [];
    }),
  );

/**
 * The first way to reach the answer from the prompt's numbers, in one operation or else in two. It is
 * found by search, and so may be right only by luck. There is nothing if no way is found.
 */
export function workingFor(prompt: string, answer: number): string | undefined {
  const numbers = (prompt.match(/\d+/g) ?? []).map(Number);
  const single = numbers.flatMap((x, i) =>
    numbers.flatMap((y, j) =>
      i < j ? stepsOn(x, y).map((step) => ({ ...step, used: [i, j] })) : [],
    ),
  );
  const double = single.flatMap((first) =>
    numbers
      .filter((_, k) => !first.used.includes(k))
      .flatMap((z) => stepsOn(first.result, z))
      .map(({ text, result }) => ({ text: `${first.text}\n${text}`, result })),
  );
  const found = [...single, ...double].find(({ result }) => result === answer);
  return found && `${found.text}\nAnswer: ${answer}`;
}
