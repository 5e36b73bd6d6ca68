/** Every test works on its own copy of tfjs-node-gpu, with stand-ins for whatever downloads. */
import { PoloptError } from '@polopt/core';
import { existsSync, linkSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, inject, test, vi } from 'vitest';

import { copyNativePackage, temporaryFolder, writeFile } from '../../testing/folders.js';
import { bindingIn, findPackage, nativePackage } from '../native-package.js';
import { compileKernels } from './compile-kernels.js';
import { setupPackage } from './setup-native.js';
import { tryBinding } from './try-binding.js';

let home: string;
let folder: string;
const log = vi.fn<(line: string) => void>();
const device = expect.stringMatching(/^[CG]PU \(libtensorflow 2\./);
const realPath = process.env.PATH ?? '';

beforeEach(() => {
  home = temporaryFolder();
  folder = copyNativePackage(join(home, 'package'));
  vi.stubEnv('XDG_CACHE_HOME', join(home, 'cache'));
  vi.stubEnv('PATH', join(home, 'bin'));
  log.mockClear();
});
afterEach(() => vi.unstubAllEnvs());

/** Puts a shell script on the PATH, ahead of the machine's own programs. */
function provide(program: string, script: string) {
  vi.stubEnv('PATH', [join(home, 'bin'), realPath].join(delimiter));
  return writeFile(join(home, 'bin', program), `#!/bin/sh\n${script}\n`);
}

/** A folder with a libtensorflow's file names and nothing in the files. */
function hollowLibrary() {
  for (const file of [
    'include/tensorflow/c/c_api.h',
    'lib/libtensorflow.so',
    'lib/libtensorflow.dylib',
  ]) {
    writeFile(join(home, 'hollow', file), '');
  }
  return join(home, 'hollow');
}

async function expectFailure(firstLine: RegExp, libtensorflow?: string) {
  const before = readdirSync(folder);
  const error = await setupPackage(folder, { libtensorflow, log }).catch((e: unknown) => e);
  expect(error).toBeInstanceOf(PoloptError);
  expect((error as PoloptError).code).toBe('SETUP_FAILED');
  expect((error as PoloptError).message.split('\n')[0]).toMatch(firstLine);
  expect(readdirSync(folder)).toEqual(before);
}

describe('a failure gives its cause and fix in the first line, and leaves nothing behind', () => {
  test('a folder that is no libtensorflow', () =>
    expectFailure(/has no include\/tensorflow\/c\/c_api.h.*--libtensorflow/, home));

  test('no compiler', () => {
    vi.stubEnv('CXX', undefined);
    return expectFailure(/no C\+\+ compiler.*Install one/, hollowLibrary());
  });

  test('a compiler that fails', () => {
    vi.stubEnv(
      'CXX',
      provide('cxx', 'echo "a.cc:1: fatal error: no x.h" >&2; echo stop >&2; exit 1'),
    );
    return expectFailure(/code 1 \(a.cc:1: fatal error: no x.h\).*C\+\+17/, hollowLibrary());
  });

  test('a new binding that does not load, which does not replace the old one', async () => {
    writeFile(bindingIn(folder), 'old');
    vi.stubEnv('CXX', provide('cxx', 'for last; do :; done; echo junk > "$last"'));
    await expectFailure(/trial of the new binding exited.*another build/, hollowLibrary());
    expect(readFileSync(bindingIn(folder), 'utf8')).toBe('old');
  });

  test('conda without a network, whose half-made folder is not kept', async () => {
    vi.stubEnv('CXX', provide('cxx', 'exit 1'));
    provide(
      'micromamba',
      'mkdir -p "$4/lib"; echo "critical libmamba Download failed" >&2; exit 1',
    );
    await expectFailure(/micromamba exited.*Download failed.*--libtensorflow DIR/);
    expect(readdirSync(join(home, 'cache/polopt'))).toEqual([]);
  });

  test('a cache that cannot be written to', () => {
    vi.stubEnv('CXX', provide('cxx', 'exit 1'));
    provide('micromamba', 'exit 1');
    writeFile(join(home, 'cache'), 'a file');
    return expectFailure(/ENOTDIR.*can be written to/);
  });

  test('the installer without a network', () =>
    expectFailure(/installer.*\(Error: no network\).*micromamba or conda.*--libtensorflow DIR/));
});

describe.skipIf(inject('leftOut').includes('tensorflow'))('with a real libtensorflow', () => {
  /** The one that this process has loaded. */
  function library() {
    const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
    return dirname(dirname(sharedObjects.find((file) => /\/libtensorflow\.[^/]*$/.test(file))!));
  }

  test('a given folder replaces the binding, without writing through a hard link', async () => {
    vi.stubEnv('PATH', realPath);
    linkSync(writeFile(bindingIn(folder), 'old'), join(home, 'in-store'));
    const result = await setupPackage(folder, { libtensorflow: library(), log });
    expect(result).toEqual({ source: 'folder', device });
    expect(await tryBinding(bindingIn(folder))).toMatchObject({ device });
    expect(readFileSync(join(home, 'in-store'), 'utf8')).toBe('old');

    log.mockClear();
    expect(await setupPackage(folder, { log })).toEqual({ source: 'existing', device });
    expect(log).not.toHaveBeenCalled();
    await expectFailure(/has no include/, home);
  });

  test('kernels that do not load are not kept, and that is said', async () => {
    vi.stubEnv('CXX', provide('cxx', 'for last; do :; done; echo junk > "$last"'));
    await compileKernels(bindingIn(findPackage(nativePackage)!), log);
    expect(log).toHaveBeenLastCalledWith(
      expect.stringMatching(/not compiled \(loading them exited.*stand in/),
    );
    expect(readdirSync(join(home, 'cache/polopt'))).toEqual([]);
  });

  test('conda-forge is asked once, and its copy mends a broken binding later', async () => {
    const calls = join(home, 'calls');
    provide(
      'micromamba',
      `echo "$@" >> "${calls}"; mkdir "$4"; ln -s "${library()}/include" "${library()}/lib" "$4"`,
    );
    expect(await setupPackage(folder, { log })).toEqual({ source: 'conda-forge', device });
    writeFile(bindingIn(folder), 'broken');
    expect(await setupPackage(folder, { log })).toEqual({ source: 'conda-forge', device });

    expect(readFileSync(calls, 'utf8')).toMatch(/^create .*conda-forge libtensorflow=2.18.0\n$/);
    expect(readdirSync(join(home, 'cache/polopt'))).toEqual(['libtensorflow-2.18.0']);
  });

  test("without conda the package's installer runs, on a copy that it may rewrite", async () => {
    const built = bindingIn(findPackage(nativePackage)!);
    writeFile(join(folder, 'node_modules/.bin/node-pre-gyp'), '#!/bin/sh\n');
    writeFile(
      join(folder, 'scripts/install.js'),
      `const fs = require('fs');
       require('child_process').execSync('node-pre-gyp install');
       fs.writeFileSync(__dirname + '/../package.json', '{}');
       fs.symlinkSync(${JSON.stringify(library())}, 'deps');
       fs.cpSync(${JSON.stringify(built)}, 'lib/napi-v8/tfjs_binding.node');`,
    );
    expect(await setupPackage(folder, { log })).toEqual({ source: 'installer', device });
    expect(await tryBinding(bindingIn(folder))).toMatchObject({ device });
    expect(existsSync(join(folder, 'deps/lib'))).toBe(true);
    expect(readFileSync(join(folder, 'package.json'), 'utf8')).toContain(nativePackage);
  });
});
