import { join } from 'node:path';
import { expect, test } from 'vitest';

import { scratch } from '../testing/index.js';
import { loadPrompts, type PromptFileOptions } from './index.js';

const load = (contents: string | Uint8Array, options?: PromptFileOptions) =>
  loadPrompts(join(scratch({ 'data.jsonl': contents }), 'data.jsonl'), options);

const rows = [
  { prompt: 'Größe\u2028尺寸?', answer: 5, level: 2 },
  { prompt: [{ role: 'user', content: 'Hi' }], answer: 'hello', level: null },
];
const lines = rows.map((row) => JSON.stringify(row));

test.each([
  ['JSON Lines', `${lines.join('\n')}\n`],
  ['a byte-order mark, CRLF and blank lines', `\uFEFF${lines.join('\r\n\r\n')}\r\n \r\n`],
  ['a JSON array', `\uFEFF\n${JSON.stringify(rows, null, 2)}`],
])('reads %s', async (_, text) => {
  expect(await load(text)).toEqual(rows);
});

test('finds columns by option, or despite case and spaces', async () => {
  expect(await load('{"Prompt":"p"," ANSWER ":1}')).toMatchObject([{ prompt: 'p', answer: 1 }]);
  const options = { promptColumn: 'question', answerColumn: 'gold' };
  expect(await load('{"question":"q","gold":2}', options)).toEqual([
    { prompt: 'q', answer: 2, question: 'q', gold: 2 },
  ]);
});

test.each<[string | Uint8Array, RegExp, PromptFileOptions?]>([
  ['', /data.jsonl has no rows/],
  [`${lines[0]!}\n\n{"prompt": "cut`, /data.jsonl, line 3 is not valid JSON/],
  ['[{"prompt":"p"}, 7]', /data.jsonl, item 2: got 7/],
  ['{"question":"q"}', /line 1 has no column "prompt"; it has "question".*--prompt-column/],
  ['{"prompt":"p"}', /no column "gold".*--answer-column/, { answerColumn: 'gold' }],
  ['{"Prompt":"a","PROMPT":"b"}', /both "Prompt" and "PROMPT"/],
  ['{"prompt":" "}', /line 1: "prompt" is " ". A prompt must not be blank/],
  ['{"prompt":[{"from":"human"}]}', /line 1.*"role" and "content"/],
  [Buffer.from('{"prompt":"Größe"}', 'latin1'), /saved as UTF-8/],
])('names the place and the cause %#', async (contents, message, options) => {
  await expect(load(contents, options)).rejects.toMatchObject({
    code: 'INVALID_DATA',
    message: expect.stringMatching(message),
  });
});
