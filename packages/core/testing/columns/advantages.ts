import type { MoreColumns } from './index.js';

export const advantages: MoreColumns = () => ({});
