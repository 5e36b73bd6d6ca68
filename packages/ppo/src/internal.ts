/** What other algorithm packages build on. It is no part of the public API. */
export { clipSchema } from './clipped-surrogate.js';
