import * as polopt from '@polopt/algorithms';
import { type Algorithm, type Plugin, PoloptError } from '@polopt/core';
import { messageOf, parse, replaceIn, suggest } from '@polopt/core/internal';
import { z } from 'zod';

// Each function checks its own options, so here they are only passed on.
const { ppo, grpo, drGrpo, dapo, trm } = polopt;
const recipes: Record<string, (options: never) => Algorithm<string, string>> = {
  ppo,
  grpo,
  drGrpo,
  dapo,
  trm,
};

const pluginNames = [
  'cispo',
  'clippedSurrogate',
  'dppo',
  'dynamicSampling',
  'entropyBonus',
  'erpo',
  'fipo',
  'gdpo',
  'generalizedAdvantage',
  'gmpo',
  'gr3',
  'groupRelative',
  'gspo',
  'importanceCorrection',
  'klPenalty',
  'klReward',
  'offPolicyDiagnostics',
  'offPolicyMask',
  'opo',
  'overlongFilter',
  'overlongShaping',
  'passAtK',
  'pipo',
  'policyGradient',
  'promptMean',
  'reinforcePlusPlus',
  'reinforcePlusPlusBaseline',
  'rejectionSampling',
  'remax',
  'rloo',
  'sapo',
  'sequenceMean',
  'sequenceRatio',
  'sequenceSum',
  'tokenMean',
  'tokenRatio',
  'tokenSum',
  'topEntropyMask',
  'trustRegionMask',
  'unclippedSurrogate',
  'valueLoss',
  'vespo',
  'whitenAdvantages',
] as const;

/** Every plug-in, under the library's name for it. */
export const plugins: Record<string, (options: never) => Plugin<string, string>> =
  Object.fromEntries(pluginNames.map((name) => [name, polopt[name]]));

const example = 'dapo+gr3, or ["dapo",{"gr3":{"alpha":0.2}}]';

const expected = `Expected a name, or one name with its options, as in ${example}`;
const named = z.record(z.string(), z.unknown());
const part = z.union(
  [z.string(), named.refine((one) => Object.keys(one).length === 1, expected)],
  expected,
);

/** A recipe as text, or as the JSON that a config file holds. */
export const recipeSchema = z.union([z.string().min(1), z.array(part).min(1), named]);

/** JSON has no infinite number, so an option spells it "Infinity". This writes it so. */
export const recipeAsJson = (spec: z.input<typeof recipeSchema>): unknown =>
  JSON.parse(
    JSON.stringify(spec, (_, value: unknown) => (value === Infinity ? 'Infinity' : value)),
  );

const withInfinity = (parts: unknown): unknown =>
  replaceIn(
    [parts].flat(),
    (value) => value === 'Infinity',
    () => Infinity,
  );

function toParts(
  spec: z.input<typeof recipeSchema>,
  flag: string,
): [name: string, options: unknown][] {
  let parts: unknown = spec;
  if (typeof spec === 'string') {
    try {
      parts = /^\s*[[{]/.test(spec) ? JSON.parse(spec) : spec.split('+');
    } catch (error) {
      throw new PoloptError(
        'INVALID_RECIPE',
        `${flag} is not valid JSON (${messageOf(error)}). Write it as ${example}.`,
      );
    }
  }
  return parse(flag, z.array(part).min(1), withInfinity(parts), 'INVALID_RECIPE').flatMap((each) =>
    typeof each === 'string' ? [[each.trim(), {}]] : Object.entries(each),
  );
}

function addPlugin(
  algorithm: Algorithm<string, string>,
  [name, options]: [string, unknown],
  flag: string,
): Algorithm<string, string> {
  if (Object.hasOwn(plugins, name))
    return plugins[name]?.(options as never)(algorithm) ?? algorithm;
  const problem = Object.hasOwn(recipes, name)
    ? `is a recipe. One recipe comes first and plug-ins follow, as in ${example}.`
    : `is not a recipe or a plug-in. ${suggest(name, Object.keys({ ...recipes, ...plugins }))}`;
  throw new PoloptError('INVALID_RECIPE', `${flag}: "${name}" ${problem}`);
}

/**
 * Builds the algorithm that `dapo+gr3` or `[{ "dapo": {} }, …]` describes. With no recipe in front,
 * as in `rloo`, the plug-ins go on GRPO without its KL term.
 */
export function parseRecipe(
  spec: z.input<typeof recipeSchema>,
  flag = '--algorithm',
): Algorithm<string, string> {
  const parts = toParts(spec, flag);
  const [[name, options] = ['', {}], ...rest] = parts;
  const recipe = Object.hasOwn(recipes, name) ? recipes[name] : undefined;
  return (recipe ? rest : parts).reduce(
    (algorithm, each) => addPlugin(algorithm, each, flag),
    recipe?.(options as never) ?? grpo({ beta: 0 }),
  );
}
