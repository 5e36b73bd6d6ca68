import * as polopt from '../../src/index.js';

export const objectives: polopt.Plugin<string, string>[] = [];
