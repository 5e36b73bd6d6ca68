import * as polopt from '../../src/index.js';

export const trustRegion: polopt.Plugin<string, string>[] = [];
