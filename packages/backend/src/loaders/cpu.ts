import { instantiate, type Loader } from './loader.js';

export const loadCpu: Loader = async () => {
  // On first use it would print an advertisement for the native backend.
  Object.assign(await instantiate('cpu'), { firstUse: false });
  return 'CPU (plain JavaScript, one thread)';
};
