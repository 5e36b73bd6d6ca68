/** Other ways to put an example's prompt, among which the responses of its group are shared out. */
import { parse } from '@polopt/core/internal';
import { z } from 'zod';

import { structureIn } from '../prompts/columns.js';
import { type Example, exampleSchema, places } from '../prompts/example.js';
import type { Problem } from './problems.js';

const viewsSchema = z.array(exampleSchema.shape.prompt, 'Expected a list of prompts');

/** Whether an example has the column `views`. */
export const hasViews = ({ views }: Example): boolean => (views ?? '') !== '';

/** Each problem with its `views`. `encode` checks and encodes examples, as it did the problems'. */
export const withViews = (
  problems: readonly Problem[],
  encode: (examples: Example[]) => Problem[],
): Problem[] =>
  problems.map((problem, index) => {
    const { example } = problem;
    if (!hasViews(example)) return problem;
    const place = places.get(example) ?? `The training data, example ${index + 1}`;
    const given = structureIn(example.views) ?? example.views;
    const examples = parse(`${place}: "views"`, viewsSchema, given, 'INVALID_DATA').map(
      (prompt, i) => {
        const view = { ...example, prompt };
        places.set(view, `${place}, view ${i + 1}`);
        return view;
      },
    );
    return { ...problem, views: examples.length > 0 ? encode(examples) : [] };
  });

/** The view for the response at this place in a group. View 0 is the problem itself. */
export function viewFor(problem: Problem, row: number): Problem & { view: number } {
  const { views = [] } = problem;
  const view = row % (views.length + 1);
  return { ...problem, ...views[view - 1], view };
}
