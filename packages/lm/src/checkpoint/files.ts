import { type ErrorCode, PoloptError } from '@polopt/core';
import { messageOf, parse } from '@polopt/core/internal';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import type { z } from 'zod';

/** The error for a file that is absent, cut short or not what its name says. */
export function unreadable(path: string, reason: string, code: ErrorCode): PoloptError {
  const fix =
    code === 'INVALID_CHECKPOINT' ? 'Use another checkpoint.' : 'Download or export it again.';
  return new PoloptError(code, `Cannot read ${path}: ${reason.replace(/\.$/, '')}. ${fix}`);
}

/** The text of a file. */
export async function readText(path: string, code: ErrorCode = 'INVALID_MODEL'): Promise<string> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    throw unreadable(path, messageOf(error), code);
  }
}

/** JSON `text`, checked against a schema. Errors name `path` as its source. */
export function parseJson<Schema extends z.ZodType>(
  path: string,
  text: string,
  schema: Schema,
  code: ErrorCode = 'INVALID_MODEL',
): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw unreadable(path, `its JSON is broken (${messageOf(error)})`, code);
  }
  return parse(path, schema, value, code);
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
