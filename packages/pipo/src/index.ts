export { pipoAttribution } from './attribution.js';
export { pipo, type PipoOptions } from './pipo.js';
export { type ImprovementOptions, improvementScore } from './score.js';
