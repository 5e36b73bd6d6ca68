/** What the workspace ships, read from its manifests. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The checkout. */
export const root = join(import.meta.dirname, '..');

/** A package's folder, and what its `package.json` says. */
export type Package = {
  folder: string;
  name: string;
  version: string;
  private?: boolean;
  exports: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
};

const read = (folder: string): Package => ({
  ...(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Package),
  folder,
});

/** The package `polopt`. */
export const umbrella = read(root);

/** Each import that `polopt` offers, with its built file. */
export const entryPoints = Object.entries(umbrella.exports)
  .filter(([, file]) => file.endsWith('.js'))
  .map(([subpath, file]) => ({ specifier: umbrella.name + subpath.slice(1), file }));

/** The packages that also install by themselves: all that are not `private`. */
export const singlePackages = readdirSync(join(root, 'packages'))
  .map((name) => read(join(root, 'packages', name)))
  .filter((each) => !each.private);

/** A single package, and the others that it needs at any depth. */
export function withSiblings(single: Package): Package[] {
  const direct = singlePackages.filter(({ name }) => single.dependencies?.[name]);
  return [...new Set([single, ...direct.flatMap(withSiblings)])];
}

/** The name of the file that packing makes. */
export const tarballOf = ({ name, version }: Package): string =>
  `${name.replace('@', '').replace('/', '-')}-${version}.tgz`;
