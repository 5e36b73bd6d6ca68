/** Helpers for the tests of every package. */
export * from './cases.js';
export * from './expect.js';
export * from './laws.js';
export * from './toys.js';
export * from './kernels.js';
