/** What the command builds on. It is no part of the public API. */
export { divergences, forms } from './forms.js';
