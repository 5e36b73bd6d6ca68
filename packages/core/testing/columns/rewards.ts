import type { MoreColumns } from './index.js';

export const rewards: MoreColumns = () => ({});
