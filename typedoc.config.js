import manifest from './package.json' with { type: 'json' };

/** The reference is made from the built declarations, so it shows what a user's editor does. */
export default {
  entryPoints: Object.values(manifest.exports)
    .filter((file) => file.endsWith('.js'))
    .map((file) => file.replace(/\.js$/, '.d.ts')),
  tsconfig: 'release/tsconfig.dist.json',
  out: 'docs/api',
  readme: 'none',
  disableSources: true,
  treatWarningsAsErrors: true,
  validation: { notDocumented: true, notExported: true, invalidLink: true },
  requiredToBeDocumented: ['Module', 'Class', 'Interface', 'TypeAlias', 'Function', 'Variable'],
};
