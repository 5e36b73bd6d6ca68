/** What other algorithm packages build on. It is no part of the public API. */
export { groupSchema } from './group-advantages.js';
