import * as polopt from '../../src/index.js';

export const rewards: polopt.Plugin<string, string>[] = [];
