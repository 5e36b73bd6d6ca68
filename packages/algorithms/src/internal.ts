/** What the command and the benchmarks build on. It is no part of the public API. */
export {
  curricula,
  curriculumSchema,
  methods,
  onBase,
  type OwnMakers,
  parseCurriculum,
  parseRecipe,
  plugins,
  recipeAsJson,
  recipeParts,
  recipes,
  recipeSchema,
  type RecipeSpec,
} from './catalogue/by-name.js';
export type { Dice, Draws, Made } from './catalogue/entry.js';
export { divergences, forms } from '@polopt/preference/internal';
