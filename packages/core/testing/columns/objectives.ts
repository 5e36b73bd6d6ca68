import type { MoreColumns } from './index.js';

export const objectives: MoreColumns = () => ({});
