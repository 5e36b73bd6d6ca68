/** What the command line checks before it connects. It is no part of the public API. */
export { checkTemperature } from './refusals.js';
