/** Other ways to put an example's prompt, among which the responses of its group are shared out. */
import { PoloptError, type Prompt } from '@polopt/core';
import { parse } from '@polopt/core/internal';
import { z } from 'zod';

import { structureIn } from '../prompts/columns.js';
import { type Example, exampleSchema, placeInData, places } from '../prompts/example.js';
import { isSystem, withSystem } from '../prompts/messages.js';
import type { Problem } from './problems.js';

const viewsSchema = z.array(exampleSchema.shape.prompt, 'Expected a list of prompts');

const systemOf = (prompt: Prompt): string | undefined =>
  typeof prompt !== 'string' && prompt[0] && isSystem(prompt[0]) ? prompt[0].content : undefined;

/** Whether an example has the column `views`. */
export const hasViews = ({ views }: Example): boolean => (views ?? '') !== '';

/** Each problem with its `views`. `encode` checks and encodes examples, as it did the problems'. */
export const withViews = (
  problems: readonly Problem[],
  groupSize: number,
  encode: (examples: Example[]) => Problem[],
): Problem[] =>
  problems.map((problem, index) => {
    const { example } = problem;
    if (!hasViews(example)) return problem;
    const place = placeInData(example, index);
    const given = structureIn(example.views) ?? example.views;
    const examples = parse(`${place}: "views"`, viewsSchema, given, 'INVALID_DATA').map(
      (prompt, i) => {
        const view = {
          ...example,
          prompt: withSystem(prompt, systemOf(prompt) ? undefined : systemOf(example.prompt)),
        };
        places.set(view, `${place}, view ${i + 1}`);
        return view;
      },
    );
    if (examples.length >= groupSize) {
      throw new PoloptError(
        'INVALID_DATA',
        `${place} has ${examples.length + 1} prompts with its "views", and a group has only ${groupSize} responses. Raise \`groupSize\`, or give fewer views.`,
      );
    }
    return { ...problem, views: examples.length > 0 ? encode(examples) : [] };
  });

/** The view for the response at this place in a group. View 0 is the problem itself. */
export function viewFor(problem: Problem, row: number): Problem & { view: number } {
  const { views = [] } = problem;
  const view = row % (views.length + 1);
  return { ...problem, ...views[view - 1], view };
}
