import { PoloptError } from '@polopt/core';

import { limits, thousands } from '../limits.js';

/** A row as its file has it, with words for where it stands. */
export type Row = { readonly place: string; readonly value: unknown };

/** Words for a line of a file. */
export const placeOf = (path: string, line: number): string => `${path}, line ${line}`;

/** Throws the error for a fault in a prompt file. */
export function refuse(message: string): never {
  throw new PoloptError('INVALID_DATA', message);
}

/** Readers call this as they go, so that too many rows are never in memory. */
export function checkRowCount(path: string, count: number): void {
  if (count <= limits.fileRows) return;
  refuse(`${path} has over ${thousands(limits.fileRows)} rows, the limit. Use a part of it.`);
}
