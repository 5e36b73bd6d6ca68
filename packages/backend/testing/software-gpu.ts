import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const browserFolders = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
];
const driverIn = (folder: string) => join(folder, 'vk_swiftshader_icd.json');

/**
 * Variables that offer WebGPU Chromium's software device. A real GPU is still preferred, and
 * drivers that the environment already names are left as they are.
 */
export function softwareGpu(): Record<string, string> {
  const folder = browserFolders.find((candidate) => existsSync(driverIn(candidate)));
  if (folder === undefined) return {};
  return {
    VK_ADD_DRIVER_FILES: process.env.VK_ADD_DRIVER_FILES ?? driverIn(folder),
    // Chromium brings a Vulkan loader too, which a machine without a GPU seldom has.
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
  };
}
