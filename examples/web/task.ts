/** The task of `polopt train` with no data: list the digits in order, once each, as in 31415=1345. */

/** A prompt and its answer. */
export type Exercise = { prompt: string; answer: string };

/** The size of the model, and the characters that it knows. */
export const model = {
  vocabulary: Array.from('0123456789='),
  layers: 2,
  width: 64,
  heads: 4,
  maxLength: 22,
};
export const maxNewTokens = 12;

/** A repeatable source of whole numbers below a limit. */
export function randomBelow(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Exercises of four to nine digits. None comes twice, so held-out ones are never trained on. */
export function distinctExercises(count: number): Exercise[] {
  const below = randomBelow(0);
  const exercises = new Map<string, Exercise>();
  while (exercises.size < count) {
    const digits = Array.from({ length: 4 + below(6) }, () => below(10));
    const prompt = `${digits.join('')}=`;
    exercises.set(prompt, { prompt, answer: [...new Set(digits)].sort().join('') });
  }
  return [...exercises.values()];
}
