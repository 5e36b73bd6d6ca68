import { PoloptError } from '@polopt/core';
import type { TestContext } from 'vitest';

import type { StorablePolicy } from '../src/storable-policy.js';
import { load } from '../testing/index.js';

/** Some mirrors of the hub offer no other of our models. */
const required = ['openai-community/gpt2', 'distilbert/distilgpt2'];

const isRefusal = (error: unknown): error is PoloptError =>
  error instanceof PoloptError && /\(HTTP 40[134]\)/.test(error.message);

/** Loads a model from the hub. If the hub refuses one that is not required, says so and skips the test. */
export async function loadFromHub(
  name: string,
  { skip, task }: TestContext,
): Promise<StorablePolicy> {
  try {
    return await load(name);
  } catch (error) {
    if (required.includes(name) || !isRefusal(error)) throw error;
    console.warn(`\n*** NOT TESTED: ${task.name}. ${error.message}\n`);
    return skip(`the hub refuses ${name}`);
  }
}
