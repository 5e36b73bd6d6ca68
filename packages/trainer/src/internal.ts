/** What the command builds on. It is no part of the public API. */
export { parseJson, readText } from './prompt-file.js';
export { nameRewards } from './rewards.js';
export { sequenceColumns } from './rollouts.js';
export { checkFree, readRecord } from './run-folder/record.js';
export { settingsSchema } from './settings.js';
