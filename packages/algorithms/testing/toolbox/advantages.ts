import * as polopt from '../../src/index.js';

export const advantages: polopt.Plugin<string, string>[] = [];
