import { meanOf, type Sample } from './samples.js';

/** Says why a step in which every group tied can teach nothing, and what to try. */
export function explainTies(step: number, samples: readonly Sample[]): string {
  if (samples.every(({ reward }) => reward === null)) {
    return `Every reward of step ${step} was null, so nothing can be learned from it. Check that the reward can judge these responses.`;
  }
  const rightShare = meanOf(samples.map(({ scores }) => (scores[0] ?? 0) >= 1)) ?? 0;
  const cutShare = meanOf(samples.map(({ truncated }) => truncated)) ?? 0;
  const advice = [
    ...(rightShare < 1 && cutShare > 0.5
      ? [`a higher --max-new-tokens (${Math.round(100 * cutShare)}% of responses were cut off)`]
      : []),
    rightShare === 1 ? 'harder prompts' : 'easier prompts, or a reward that gives partial credit',
    'a larger --group-size',
    'a higher --temperature',
  ];
  return `Every group tied at step ${step}: all responses to a prompt got the same reward, so nothing can be learned from them. If that goes on, read completions.jsonl and try ${advice.join('; ')}.`;
}
