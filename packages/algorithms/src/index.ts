/**
 * Core and every algorithm. It runs in browsers too.
 *
 * @module polopt
 */
export * from '@polopt/core';
export * from '@polopt/grpo';
export * from '@polopt/ppo';
