import { PoloptError, type Prompt } from '@polopt/core';
import { messageOf, parse, show } from '@polopt/core/internal';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';

/** One problem to train or test on. Every column reaches the reward. */
export type Example = {
  readonly prompt: Prompt;
  readonly answer?: unknown;
  readonly [column: string]: unknown;
};

const columnsSchema = z.strictObject({
  /** The column that holds the prompt. Default `prompt`. */
  promptColumn: z.string().default('prompt'),
  /** The column that holds the answer. Default `answer`, which a file may also lack. */
  answerColumn: z.string().optional(),
});

/** Options of {@link loadPrompts}. */
export type PromptFileOptions = z.input<typeof columnsSchema>;

const expectedPrompt = 'A prompt is text, or a list of messages with "role" and "content" as text';

/** What a row must have. */
export const exampleSchema = z.looseObject({
  prompt: z.union(
    [
      z.string().regex(/\S/, 'A prompt must not be blank'),
      z.array(z.looseObject({ role: z.string(), content: z.string() })).min(1, expectedPrompt),
    ],
    expectedPrompt,
  ),
});

/** The text of a UTF-8 file, without any byte-order mark. */
export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    throw new PoloptError(
      'INVALID_DATA',
      `Cannot read ${path}: ${messageOf(cause)}. It must be a text file saved as UTF-8.`,
      { cause },
    );
  }
}

/** Parses JSON, or throws an error that says where it came from and what was expected. */
export function parseJson(place: string, text: string, expected: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new PoloptError(
      'INVALID_DATA',
      `${place} is not valid JSON (${messageOf(cause)}). ${expected}`,
      { cause },
    );
  }
}

/** Each row of the file, with words for where it stands. */
function splitRows(path: string, text: string): { place: string; row: unknown }[] {
  const expected = 'A prompt file has one JSON object on each line, or is one JSON array of them.';
  if (text.trimStart().startsWith('[')) {
    const rows = parseJson(path, text, expected) as unknown[];
    return rows.map((row, index) => ({ place: `${path}, item ${index + 1}`, row }));
  }
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const place = `${path}, line ${index + 1}`;
    return line.trim() === '' ? [] : [{ place, row: parseJson(place, line.trim(), expected) }];
  });
}

/** The key for a column: its exact name, or the one that differs only in case and outer spaces. */
function findColumn(place: string, row: object, name: string): string | undefined {
  if (Object.hasOwn(row, name)) return name;
  const fold = (key: string): string => key.trim().toLowerCase();
  const [key, other] = Object.keys(row).filter((candidate) => fold(candidate) === fold(name));
  if (other === undefined) return key;
  throw new PoloptError(
    'INVALID_DATA',
    `${place} has both ${show(key)} and ${show(other)} for the column "${name}". Rename one.`,
  );
}

function toExample(place: string, row: unknown, options: z.output<typeof columnsSchema>): Example {
  const columns = parse(place, z.record(z.string(), z.unknown()), row, 'INVALID_DATA');
  const required = (name: string, flag: string): string => {
    const key = findColumn(place, columns, name);
    if (key !== undefined) return key;
    throw new PoloptError(
      'INVALID_DATA',
      `${place} has no column "${name}"; it has ${Object.keys(columns).map(show).join(', ') || 'none'}. Name the right one with ${flag}.`,
    );
  };
  const prompt = columns[required(options.promptColumn, '--prompt-column')];
  const answerKey =
    options.answerColumn === undefined
      ? findColumn(place, columns, 'answer')
      : required(options.answerColumn, '--answer-column');
  const answer = answerKey === undefined ? {} : { answer: columns[answerKey] };
  return parse(place, exampleSchema, { ...columns, prompt, ...answer }, 'INVALID_DATA');
}

/**
 * Reads a prompt file: JSON Lines or a JSON array. Each row has a prompt, as text or chat messages,
 * and usually an answer. No row is dropped; a bad one is an error that names its line.
 */
export async function loadPrompts(
  path: string,
  options: PromptFileOptions = {},
): Promise<Example[]> {
  const columns = parse('loadPrompts', columnsSchema, options);
  const rows = splitRows(path, await readText(path));
  if (rows.length === 0) {
    throw new PoloptError('INVALID_DATA', `${path} has no rows. It needs at least one prompt.`);
  }
  return rows.map(({ place, row }) => toExample(place, row, columns));
}
