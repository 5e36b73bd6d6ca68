/** How scores pass between a prompt and the prompts that were written from it. */
import type { HeapaSettings, HeapaState } from './heapa-state.js';
import { clamp, largest, sum } from './numbers.js';

/** A difficulty above 1 lowers a score, whatever its sign. */
export const adjusted = (score: number, difficulty: number): number =>
  score >= 0 ? score / difficulty : score * difficulty;

/** Moves each parent's score halfway to the weighted mean of its children's, from the leaves up. */
export function refreshedScores(
  state: HeapaState,
  { aggregate, pathTemperature }: HeapaSettings,
): HeapaState['scores'] {
  const families = new Map<number, HeapaState['lineage']>();
  for (const link of state.lineage) {
    if (!families.has(link.parent)) families.set(link.parent, []);
    families.get(link.parent)?.push(link);
  }
  const scores = [...state.scores];
  const leaves = new Map<number, number>();
  const leavesOf = ({ child }: { child: number }): number => leaves.get(child) ?? 1;
  const power = aggregate === 'path' ? 1 / pathTemperature : 0;
  // A child's index is above its parent's, so this order reaches children first.
  for (const [parent, children] of [...families].sort(([a], [b]) => b - a)) {
    leaves.set(parent, sum(children.map(leavesOf)));
    const scored = children.filter(({ child }) => scores[child] !== null);
    if (scored.length === 0) continue;
    const most = largest(scored.map(leavesOf));
    const weights = scored.map((link) => (leavesOf(link) / most) ** power);
    const terms = scored.map(
      ({ child, difficulty }, i) => (weights[i] ?? 0) * adjusted(scores[child] ?? 0, difficulty),
    );
    const ofChildren = sum(terms) / sum(weights);
    scores[parent] = clamp(((scores[parent] ?? ofChildren) + ofChildren) / 2, -1, 1);
  }
  return scores;
}
