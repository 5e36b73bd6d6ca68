import type { ErrorCode } from '@polopt/core';
import { messageOf } from '@polopt/core/internal';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import type { z } from 'zod';

import { parseJson, unreadable } from './parsing.js';

/** The text of a file. */
export async function readText(path: string, code: ErrorCode = 'INVALID_MODEL'): Promise<string> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    throw unreadable(path, messageOf(error), code);
  }
}

/** A JSON file, checked against a schema. */
export const readJson = async <Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  code: ErrorCode = 'INVALID_MODEL',
): Promise<z.output<Schema>> => parseJson(path, await readText(path, code), schema, code);

/** The SHA-256 of a file of any size. */
export async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

export const writeJson = (path: string, value: unknown): Promise<void> =>
  writeFile(path, `${JSON.stringify(value, null, 2)}\n`);
