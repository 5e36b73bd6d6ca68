/**
 * Core and every algorithm. It runs in browsers too.
 *
 * @module polopt
 */
export * from '@polopt/core';
export * from '@polopt/curriculum';
export * from '@polopt/dapo';
export * from '@polopt/entropy';
export * from '@polopt/grpo';
export * from '@polopt/length';
export * from '@polopt/pipo';
export * from '@polopt/ppo';
export * from '@polopt/preference';
export * from '@polopt/rewards';
export * from '@polopt/trust-region';
