/** Finds a model's folder, and downloads those of its files that are needed. */
import { PoloptError } from '@polopt/core';
import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

import { fromHubOrCache, mainFolder, openSnapshot, type Repo, type Report } from '../hub/cache.js';
import { textFiles } from './model-files.js';
import { readModelFiles } from './model-folder.js';
import { adapterConfigFile, adapterWeightsFile } from './peft.js';
import { baseFile } from './provenance.js';
import { indexFile, singleFile, weightFiles } from './weights.js';

/** What is needed of a model. One that a server holds is needed here without its weights. */
export type Part = 'whole' | 'text files';

const hubName = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

/** Whether there is a whole model among some files. An adapter may lie beside it. */
export const holdsWholeModel = (has: (file: string) => boolean): boolean =>
  has('config.json') && [singleFile, indexFile].some(has);

/** The snapshot of the main branch, if the cache has that part of it. */
async function cachedSnapshot(repo: Repo, part: Part): Promise<string | undefined> {
  const folder = await mainFolder(repo);
  const needed = existsSync(join(folder, adapterConfigFile))
    ? [adapterWeightsFile]
    : ['config.json', 'tokenizer.json', ...(part === 'whole' ? await weightFiles(folder) : [])];
  return needed.every((file) => existsSync(join(folder, file))) ? folder : undefined;
}

async function downloadSnapshot(repo: Repo, part: Part, report: Report): Promise<string> {
  const { folder, listed, fetchIfListed, keep } = await openSnapshot(repo, report);
  const ofAdapter = listed.has(adapterConfigFile)
    ? [adapterWeightsFile, baseFile, adapterConfigFile]
    : [];
  for (const path of [...textFiles, ...ofAdapter]) await fetchIfListed(path);
  if (ofAdapter.length === 0 || holdsWholeModel((file) => listed.has(file))) {
    // Gigabytes of weights are not worth fetching for a model that will be refused.
    await readModelFiles(folder, part !== 'whole');
    if (part === 'whole') {
      if (!listed.has(singleFile)) await fetchIfListed(indexFile);
      for (const path of await weightFiles(folder)) await fetchIfListed(path);
    } else if (await cachedSnapshot(repo, 'whole')) {
      // The branch stays at the commit whose weights are here, so that it still loads offline.
      return folder;
    }
  }
  await keep();
  return folder;
}

/** A folder as it is, or else the main branch of the hub's model of that name. */
export async function findFolder(
  name: string,
  report: Report,
  part: Part,
): Promise<{ name: string; folder: string; revision?: string }> {
  if (existsSync(name) && statSync(name).isDirectory()) {
    return { name: resolve(name), folder: resolve(name) };
  }
  if (existsSync(name) || !hubName.test(name)) {
    throw new PoloptError(
      'MODEL_NOT_FOUND',
      `"${name}" is not a folder. Give a model's folder, or a hub name such as "HuggingFaceTB/SmolLM2-135M-Instruct".`,
    );
  }

  const repo = { type: 'model', name } as const;
  const folder = await fromHubOrCache(repo, report, {
    download: () => downloadSnapshot(repo, part, report),
    cached: () => cachedSnapshot(repo, part),
    failure: (why, options) =>
      new PoloptError('MODEL_NOT_FOUND', `"${name}" is no folder, and ${why}.`, options),
  });
  return { name, folder, revision: basename(folder) };
}
