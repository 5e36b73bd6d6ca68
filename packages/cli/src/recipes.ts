import * as polopt from '@polopt/algorithms';
import { type Algorithm, type Plugin, PoloptError } from '@polopt/core';
import { messageOf, parse, suggest } from '@polopt/core/internal';
import { z } from 'zod';

// Each function checks its own options, so here they are only passed on.
const recipes: Record<string, (options: never) => Algorithm<string, string>> = {
  grpo: polopt.grpo,
};

/** Lets a plug-in that takes no options refuse them. */
const optionless =
  (make: () => Plugin<string, string>) =>
  (options: unknown): Plugin<string, string> => {
    const plugin = make();
    parse(plugin.step.name, z.strictObject({}), options);
    return plugin;
  };

const plugins: Record<string, (options: never) => Plugin<string, string>> = {
  groupRelative: polopt.groupRelative,
  tokenRatio: polopt.tokenRatio,
  clippedSurrogate: polopt.clippedSurrogate,
  klPenalty: polopt.klPenalty,
  tokenMean: optionless(polopt.tokenMean),
  tokenSum: optionless(polopt.tokenSum),
  sequenceMean: polopt.sequenceMean,
  sequenceSum: polopt.sequenceSum,
  promptMean: optionless(polopt.promptMean),
};

const example = 'grpo+tokenMean, or [{"grpo":{"beta":0}},"tokenMean"]';

const expected = `Expected a name, or one name with its options, as in ${example}`;
const named = z.record(z.string(), z.unknown());
const part = z.union(
  [z.string(), named.refine((one) => Object.keys(one).length === 1, expected)],
  expected,
);

/** A recipe as text, or as the JSON that a config file holds. */
export const recipeSchema = z.union([z.string().min(1), z.array(part).min(1)]);

function toParts(spec: z.input<typeof recipeSchema>): [name: string, options: unknown][] {
  let parts: unknown = spec;
  if (typeof spec === 'string') {
    try {
      parts = /^\s*[[{]/.test(spec) ? [JSON.parse(spec)].flat() : spec.split('+');
    } catch (error) {
      throw new PoloptError(
        'INVALID_RECIPE',
        `--algorithm is not valid JSON (${messageOf(error)}). Write it as ${example}.`,
      );
    }
  }
  return parse('--algorithm', z.array(part).min(1), parts, 'INVALID_RECIPE').flatMap((each) =>
    typeof each === 'string' ? [[each.trim(), {}]] : Object.entries(each),
  );
}

function lookUp<Maker>(table: Record<string, Maker>, name: string, kind: string): Maker {
  if (Object.hasOwn(table, name)) return table[name] as Maker;
  const advice = Object.hasOwn({ ...recipes, ...plugins }, name)
    ? `One recipe comes first and plug-ins follow, as in ${example}.`
    : suggest(name, Object.keys(table));
  throw new PoloptError('INVALID_RECIPE', `--algorithm: "${name}" is not a ${kind}. ${advice}`);
}

/** Builds the algorithm that `grpo+tokenMean` or `[{ "grpo": {} }, …]` describes. */
export function parseRecipe(spec: z.input<typeof recipeSchema>): Algorithm<string, string> {
  const [[base, baseOptions] = ['', {}], ...rest] = toParts(spec);
  return rest.reduce(
    (algorithm, [name, options]) => lookUp(plugins, name, 'plug-in')(options as never)(algorithm),
    lookUp(recipes, base, 'recipe')(baseOptions as never),
  );
}
