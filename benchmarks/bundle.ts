/** `pnpm bench:bundle`: the GPU benchmark as one archive, for a Linux machine with no Node and no network. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'tsdown';

import config from './tsdown.config.js';

const root = join(import.meta.dirname, '..');
const [name, limit] = ['polopt-bench', 50e6];
const [folder, archive] = [join(root, '.cache', name), join(root, `${name}.tar.xz`)];

// Dawn finds its binary by a path of its own, and the wasm backend is not used.
const apart = ['webgpu', '@tensorflow/tfjs-backend-wasm'];
await build({
  ...config,
  config: false,
  outDir: folder,
  shims: true,
  deps: { alwaysBundle: (id) => !apart.includes(id), neverBundle: apart },
});

for (const file of ['package.json', 'index.js', `dist/${process.platform}-${process.arch}`]) {
  const inPackage = join('node_modules', 'webgpu', file);
  cpSync(join(root, inPackage), join(folder, inPackage), { recursive: true });
}
cpSync(realpathSync(process.execPath), join(folder, 'node'));
cpSync(join(import.meta.dirname, 'bundle'), folder, { recursive: true });

const loader = ['/usr/lib/x86_64-linux-gnu', '/usr/lib/chromium']
  .map((each) => join(each, 'libvulkan.so.1'))
  .find(existsSync);
if (loader) cpSync(realpathSync(loader), join(folder, 'lib', 'libvulkan.so.1'));
else
  console.warn(
    'No Vulkan loader was found to pack, so the GPU machine needs its own (libvulkan1).',
  );

execFileSync('tar', ['-cJf', archive, '-C', join(folder, '..'), name], {
  env: { ...process.env, XZ_OPT: '-T0' },
});
const { size } = statSync(archive);
if (size > limit) throw new Error(`${archive} has ${size} bytes, over the limit of ${limit}.`);
console.log(
  `Wrote ${archive}, ${(size / 1e6).toFixed(1)} MB. There, run: tar -xf ${name}.tar.xz && ${name}/run`,
);
