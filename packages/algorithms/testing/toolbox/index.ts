/** The plug-ins of the wider toolbox, with limits at which each acts on the generated rollouts. */
import { advantages } from './advantages.js';
import { objectives } from './objectives.js';
import { rewards } from './rewards.js';
import { trustRegion } from './trust-region.js';

export const toolbox = [...trustRegion, ...objectives, ...advantages, ...rewards];
