/** Packs `polopt` and each single package, as they were last built, into `tarballs/`. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import { root, singlePackages, tarballOf, umbrella } from './packages.ts';

const out = join(root, 'tarballs');
rmSync(out, { recursive: true, force: true });
mkdirSync(out);
for (const each of [umbrella, ...singlePackages]) {
  // pnpm, since it applies `publishConfig` and puts versions in the place of `workspace:*`.
  execFileSync('pnpm', ['pack', '--config.ignore-scripts=true', '--pack-destination', out], {
    cwd: each.folder,
  });
  console.log(join('tarballs', tarballOf(each)));
}
