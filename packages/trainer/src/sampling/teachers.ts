/** The models that on-policy distillation learns from. */
import { type Algorithm, type Policy, PoloptError } from '@polopt/core';
import { show, suggest } from '@polopt/core/internal';

import type { Problem } from './problems.js';
import { placeInData } from '../prompts/example.js';
import { quote } from '../rewards/rewards.js';
import { reads } from '../columns/plan.js';

/** One teacher, or several by name, of which each example's `teacher` column chooses one. */
export type Teachers = Policy | Readonly<Record<string, Policy>>;

const byName = (teachers: Teachers): Map<string, Policy> =>
  new Map(
    typeof teachers.score === 'function'
      ? [['teacher', teachers as Policy]]
      : Object.entries(teachers as Record<string, Policy>),
  );

/** What identifies the teachers in `run.json`. */
export const describeTeachers = (
  teachers: Teachers,
  describe: (teacher: Policy) => unknown = ({ description }) => description,
): Record<string, unknown> =>
  Object.fromEntries([...byName(teachers)].map(([name, teacher]) => [name, describe(teacher)]));

/** Throws if the algorithm needs teachers and has none. */
export function checkTeachers(algorithm: Algorithm<string, string>, teachers?: Teachers): void {
  if (teachers || !reads(algorithm, 'teacherLogProbs')) return;
  throw new PoloptError(
    'INVALID_OPTION',
    `${algorithm.name} learns from a teacher. Give \`teachers\`.`,
  );
}

/** Gives each problem its teacher, who must read token ids as the policy does and have room for them. */
export function assignTeachers(
  problems: readonly Problem[],
  teachers: Teachers,
  policy: Policy,
  maxNewTokens: number,
): Problem[] {
  const named = byName(teachers);
  return problems.map((problem, index) => {
    const { example, promptTokens } = problem;
    const refuse = (why: string): never => {
      const place = placeInData(example, index);
      throw new PoloptError('INVALID_DATA', `${place} (${quote(example)}) ${why}`);
    };
    const name = String(named.size === 1 ? [...named.keys()][0] : example.teacher);
    const teacher =
      named.get(name) ??
      refuse(
        `has ${show(example.teacher)} in its "teacher" column. ${suggest(name, [...named.keys()])}`,
      );
    if (teacher.decode(promptTokens) !== policy.decode(promptTokens)) {
      refuse(`reads otherwise to the teacher "${name}". Choose one with the same tokenizer.`);
    }
    if (promptTokens.length + maxNewTokens > teacher.maxLength) {
      refuse(
        `passes the limit of ${teacher.maxLength} tokens of the teacher "${name}". Shorten it, or lower \`maxNewTokens\`.`,
      );
    }
    return { ...problem, teacher };
  });
}
