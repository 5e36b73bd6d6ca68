/** What the command and the remote policy need. It is no part of the public API. */
export { createDecoder as createPolicy } from './create.js';
export { loadForTraining, loadTokenizer } from './load.js';
export { StorablePolicy as DecoderPolicy } from './storable-policy.js';
export { readJson, writeJson } from './checkpoint/files.js';
export { locateModel } from './checkpoint/locate.js';
export { readModelFiles } from './checkpoint/model-folder.js';
export { isHubFile, locateHubFile } from './hub/data-file.js';
export { type PromptOptions, promptOptions, Tokenizer } from './text/tokenizer.js';
