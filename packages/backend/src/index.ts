export type { BackendName } from './names.js';
export { type ActiveBackend, useBackend } from './use-backend.js';
