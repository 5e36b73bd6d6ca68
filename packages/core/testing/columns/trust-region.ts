import type { MoreColumns } from './index.js';

export const trustRegion: MoreColumns = () => ({});
