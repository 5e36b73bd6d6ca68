/** What the `polopt` command needs beyond `useBackend`. It is no part of the public API. */
export { diagnose, type Diagnosis } from './diagnose.js';
export { backendNames } from './names.js';
export { setupNative, type SetupOptions, type SetupResult } from './setup/setup-native.js';
