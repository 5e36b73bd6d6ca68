/** Writes a merge's folder so that it is whole or absent, and takes the place of nothing. */
import { PoloptError } from '@polopt/core';
import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Throws if anything has that name, even a broken link. */
export function checkFree(folder: string): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return;
  throw new PoloptError(
    'INVALID_OPTION',
    `${folder} exists already, and a merge overwrites nothing. Choose a new folder.`,
  );
}

/** Has `fill` write a draft beside `folder`, which takes that name once it is on the disk. */
export async function writeNewFolder(
  folder: string,
  fill: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${folder}.${randomUUID()}.partial`;
  await mkdir(draft, { recursive: true });
  try {
    await fill(draft);
    for (const name of await readdir(draft)) {
      const file = await open(join(draft, name), 'r+');
      await file.sync().finally(() => file.close());
    }
    checkFree(folder);
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
