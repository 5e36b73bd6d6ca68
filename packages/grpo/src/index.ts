export { groupAdvantages, type GroupOptions, groupRelative } from './group-advantages.js';
export { grpo, type GrpoOptions } from './grpo.js';
