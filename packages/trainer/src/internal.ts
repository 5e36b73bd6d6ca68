/** What the command and the benchmark build on. It is no part of the public API. */
export { collect } from './collect.js';
export { learn } from './learn.js';
export { parseJson, readText } from './prompt-file.js';
export { nameRewards } from './rewards.js';
export { sequenceColumns } from './rollouts.js';
export { startingProgress } from './run-folder/checkpoints.js';
export { checkFree, readRecord } from './run-folder/record.js';
export { updateAt } from './schedule.js';
export { settingsSchema } from './settings.js';
