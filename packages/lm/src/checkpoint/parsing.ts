/** Makes sense of a file's content, wherever that was read. */
import { type ErrorCode, PoloptError } from '@polopt/core';
import { messageOf, parse } from '@polopt/core/internal';
import type { z } from 'zod';

/** The error for a file that is absent, cut short or not what its name says. */
export function unreadable(path: string, reason: string, code: ErrorCode): PoloptError {
  const fix =
    code === 'INVALID_CHECKPOINT' ? 'Use another checkpoint.' : 'Download or export it again.';
  return new PoloptError(code, `Cannot read ${path}: ${reason.replace(/\.$/, '')}. ${fix}`);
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
