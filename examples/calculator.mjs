// An environment with one tool: polopt train --env ./examples/calculator.mjs …
// The data needs a `prompt` in text and a number as its `answer`.

const number = String.raw`-?\d+(?:\.\d+)?`;
const operation = new RegExp(String.raw`^\s*(${number})\s*([-+*/])\s*(${number})\s*$`);

/**
 * The result of one operation on two numbers. A model's text is parsed, and never run as code.
 *
 * @param {string} expression
 * @returns {string}
 */
function calculate(expression) {
  const [, left, operator, right] = operation.exec(expression) ?? [];
  const [a, b] = [Number(left), Number(right)];
  const result = { '+': a + b, '-': a - b, '*': a * b, '/': a / b }[operator ?? ''] ?? NaN;
  // Rounding to 15 digits makes 0.1 + 0.2 come out as 0.3.
  return Number.isFinite(result) ? String(Number(result.toPrecision(15))) : 'error';
}

/**
 * A response with `[12*34]` in it gets the result. Any other is the answer, and its last number counts.
 *
 * @param {string} instructions What is put before each prompt.
 * @returns {import('polopt/trainer').Environment}
 */
export const calculator = (instructions) => ({
  name: 'calculator',
  reset: ({ example }) => ({ prompt: `${instructions}${String(example.prompt)}` }),
  step({ response, truncated, example }) {
    if (truncated) return { reward: 0 };
    const call = /\[([^[\]]*)\]/.exec(response)?.[1];
    if (call !== undefined) return { observation: `=${calculate(call)}\n` };
    const given = response.replaceAll(',', '').match(new RegExp(number, 'g'))?.at(-1);
    return { reward: Number(given) === Number(String(example.answer).replaceAll(',', '')) };
  },
});

export default calculator(
  'To use a calculator, reply with one operation in brackets, as in [12*34]. When you know the answer, reply with the number alone.\n\n',
);
