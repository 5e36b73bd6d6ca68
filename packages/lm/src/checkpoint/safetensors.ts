/** The safetensors format: an 8-byte length, a JSON header of that length, then the raw values. */
import type { ErrorCode } from '@polopt/core';
import { PoloptError } from '@polopt/core';
import { chunksOf, type HalfFormat, messageOf, narrow, widen } from '@polopt/core/internal';
import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { z } from 'zod';

import { entry, listSome } from '../lists.js';
import { parseJson, unreadable } from './parsing.js';

/** A tensor whose values are fetched on demand, so that a model never has to be in memory twice. */
export type LazyTensor = {
  readonly shape: readonly number[];
  readonly read: () => Promise<Float32Array>;
  /** Its values as they are stored, if that is in two bytes. */
  readonly halves?: { readonly format: HalfFormat; readonly read: () => Promise<Uint16Array> };
};

/** Tensors by the names that they have in a file. */
export type LazyTensors = ReadonlyMap<string, LazyTensor>;

/** How a file stores a tensor's values. */
export type Precision = 'float32' | HalfFormat;

/** The limit of the format's reference implementation. */
const maxHeaderBytes = 100_000_000;
/** Node hashes less than 2 GiB in a call, and a large model's embeddings are more. */
const valuesPerChunk = 2 ** 22;

const count = z.int().nonnegative();
const headerEntries = z.record(z.string(), z.unknown()).transform((header) => {
  const { __metadata__, ...entries } = header;
  return entries;
});
const headerEntry = z.object({
  dtype: z.string(),
  shape: z.array(count),
  data_offsets: z.tuple([count, count]),
});
const header = headerEntries.pipe(z.record(z.string(), headerEntry));

const countOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

const encodings = new Map<string, { bytes: number; format?: HalfFormat }>([
  ['F32', { bytes: 4 }],
  ['F16', { bytes: 2, format: 'float16' }],
  ['BF16', { bytes: 2, format: 'bfloat16' }],
]);

const dtypes = { float32: 'F32', float16: 'F16', bfloat16: 'BF16' } as const;

async function readBytes(file: FileHandle, start: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(
      bytes,
      done,
      Math.min(length - done, 2 ** 30),
      start + done,
    );
    if (bytesRead === 0) throw new Error('the file is cut short');
    done += bytesRead;
  }
  return bytes.buffer;
}

/** Checks a file's header against its size, and lists its tensors. */
export async function openSafetensors(
  path: string,
  code: ErrorCode = 'INVALID_MODEL',
): Promise<LazyTensors> {
  async function withFile<Result>(use: (file: FileHandle) => Promise<Result>): Promise<Result> {
    let file: FileHandle | undefined;
    try {
      file = await open(path);
      return await use(file);
    } catch (error) {
      throw unreadable(path, messageOf(error), code);
    } finally {
      await file?.close();
    }
  }

  const { text, dataStart, dataBytes } = await withFile(async (file) => {
    const { size } = await file.stat();
    const length = Number(new DataView(await readBytes(file, 0, 8)).getBigUint64(0, true));
    if (length > size - 8) {
      throw new Error(
        `it has ${size} bytes and claims a header of ${length}, so it is cut short or is no safetensors file (a Git LFS pointer, perhaps)`,
      );
    }
    if (length > maxHeaderBytes) {
      throw new Error(`its header has ${length} bytes, and the limit is ${maxHeaderBytes}`);
    }
    const text = Buffer.from(await readBytes(file, 8, length)).toString();
    return { text, dataStart: 8 + length, dataBytes: size - 8 - length };
  });

  const tensors = new Map<string, LazyTensor>();
  const entries = Object.entries(parseJson(path, text, header, code));
  let expectedStart = 0;
  entries.sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0]);
  for (const [name, { dtype, shape, data_offsets }] of entries) {
    const [start, end] = data_offsets;
    const encoding = encodings.get(dtype);
    if (end > dataBytes) throw unreadable(path, `the file is cut short within "${name}"`, code);
    if (start !== expectedStart || (encoding && end - start !== countOf(shape) * encoding.bytes)) {
      throw unreadable(path, `the offsets of "${name}" do not fit its shape and place`, code);
    }
    expectedStart = end;

    // Old files hold masks of other types that nobody reads, so only reading one is an error.
    const read = async (): Promise<Float32Array> => {
      if (!encoding) {
        throw new PoloptError(
          'UNSUPPORTED_MODEL',
          `${path}: "${name}" is stored as ${dtype}. Use a checkpoint in F32, F16 or BF16.`,
        );
      }
      return withFile(async (file) => {
        const values = new Float32Array(countOf(shape));
        for (const [first, size] of chunksOf(values.length, valuesPerChunk)) {
          const offset = dataStart + start + first * encoding.bytes;
          const bytes = await readBytes(file, offset, size * encoding.bytes);
          const target = values.subarray(first, first + size);
          if (encoding.format) widen(new Uint16Array(bytes), encoding.format, target);
          else target.set(new Float32Array(bytes));
        }
        return values;
      });
    };
    const halves = encoding?.format && {
      format: encoding.format,
      read: () =>
        withFile(
          async (file) => new Uint16Array(await readBytes(file, dataStart + start, end - start)),
        ),
    };
    tensors.set(name, { shape, read, ...(halves && { halves }) });
  }
  return tensors;
}

/** Writes tensors, one at a time, and gives the file's SHA-256. */
export async function writeSafetensors(
  path: string,
  tensors: LazyTensors,
  precisionOf: (name: string) => Precision = () => 'float32',
): Promise<string> {
  const bytesOf = (name: string): number => entry(encodings, dtypes[precisionOf(name)]).bytes;
  // With the wider values first, each starts at a multiple of its size.
  const ordered = [...tensors].sort(([a], [b]) => bytesOf(b) - bytesOf(a));
  const entries: Record<string, unknown> = { __metadata__: { format: 'pt' } };
  let offset = 0;
  for (const [name, { shape }] of ordered) {
    const end = offset + bytesOf(name) * countOf(shape);
    entries[name] = { dtype: dtypes[precisionOf(name)], shape, data_offsets: [offset, end] };
    offset = end;
  }
  const json = Buffer.from(JSON.stringify(entries));
  const head = Buffer.alloc(8 + 8 * Math.ceil(json.length / 8), ' ');
  head.writeBigUInt64LE(BigInt(head.length - 8));
  json.copy(head, 8);

  const hash = createHash('sha256').update(head);
  const file = await open(path, 'w');
  try {
    await file.writeFile(head);
    for (const [name, { read }] of ordered) {
      const [values, precision] = [await read(), precisionOf(name)];
      for (const [first, size] of chunksOf(values.length, valuesPerChunk)) {
        const chunk = values.subarray(first, first + size);
        const stored = precision === 'float32' ? chunk : narrow(chunk, precision);
        const bytes = new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength);
        hash.update(bytes);
        await file.writeFile(bytes);
      }
    }
    await file.sync();
    return hash.digest('hex');
  } finally {
    await file.close();
  }
}

/** Throws unless `stored` has exactly the expected names and shapes. */
export function checkContents(
  owner: string,
  stored: LazyTensors,
  expected: ReadonlyMap<string, readonly number[]>,
  code: ErrorCode,
  fix: string,
): void {
  const missing = [...expected.keys()].filter((name) => !stored.has(name));
  const extra = [...stored.keys()].filter((name) => !expected.has(name));
  const problems = [
    ...(missing.length > 0 ? [`lacks the weights ${listSome(missing)}`] : []),
    ...(extra.length > 0 ? [`has the unexpected weights ${listSome(extra)}`] : []),
  ];
  if (problems.length > 0) {
    throw new PoloptError(code, `${owner} ${problems.join(', and ')}. ${fix}`);
  }
  for (const [name, { shape }] of stored) {
    const [got, wanted] = [shape.join(', '), expected.get(name)?.join(', ') ?? ''];
    if (got !== wanted) {
      throw new PoloptError(
        code === 'UNSUPPORTED_MODEL' ? 'INVALID_MODEL' : code,
        `${owner}: "${name}" has shape [${got}], not [${wanted}]. ${fix}`,
      );
    }
  }
}
