import { expectRefusal } from '@polopt/core/testing';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

import { cases, editJson, fixture, scratch } from '../../testing/index.js';
import { readModelFiles } from '../checkpoint/model-folder.js';
import { Tokenizer } from './tokenizer.js';

const { texts, chat } = cases.tokenizer;
const open = async (folder: string) => new Tokenizer(await readModelFiles(folder));

test("ids equal Python's, for text without a template, text with one, and a chat", async () => {
  const [plain, chatty] = [await open(fixture('gpt2')), await open(fixture('llama'))];
  for (const { text, ...ids } of texts) {
    expect({ plain: plain.encode(text), asMessage: chatty.encode(text) }).toEqual(ids);
    expect(plain.decode(ids.plain)).toBe(text);
  }
  expect(chatty.encode(chat.messages)).toEqual(chat.ids);
});

const template = readFileSync(fixture('llama', 'chat_template.jinja'), 'utf8');

test.each([
  { chat_template: template },
  {
    chat_template: [
      { name: 'tool_use', template: 'no' },
      { name: 'default', template },
    ],
  },
  { chat_template: template, bos_token: { content: '<s>', lstrip: false } },
])('reads the template and tokens from an older tokenizer_config.json (%#)', async (config) => {
  const folder = scratch(fixture('llama'));
  rmSync(join(folder, 'chat_template.jinja'));
  editJson(folder, 'tokenizer_config.json', config);
  expect((await open(folder)).encode(chat.messages)).toEqual(chat.ids);
});

test('end ids come from the configuration, the generation settings and the tokenizer', async () => {
  const folder = scratch(fixture('llama'));
  editJson(folder, 'config.json', { eos_token_id: 30 });
  editJson(folder, 'generation_config.json', { eos_token_id: [30, 31] });
  editJson(folder, 'tokenizer_config.json', { eos_token: '<|turn|>' });
  expect((await open(folder)).endTokens).toEqual([30, 31, 0]);
});

test('special ids, and ids beyond the vocabulary, decode to nothing', async () => {
  const tokenizer = await open(fixture('gpt2'));
  expect(tokenizer.decode([67, ...texts[0].plain, 0, 2])).toBe(texts[0].text);
  expect([[], [2], [67]].map((ids) => tokenizer.decode(ids))).toEqual(['', '', '']);
});

test('says what is wrong with a prompt or a template', async () => {
  const withTemplate = (text: string) => {
    const folder = scratch(fixture('llama'));
    writeFileSync(join(folder, 'chat_template.jinja'), text);
    return open(folder);
  };
  const [plain, chatty] = [await open(fixture('gpt2')), await open(fixture('llama'))];
  const strict = await withTemplate("{{ raise_exception('No system role') }}");
  const broken = await withTemplate('{% for %}');
  await expectRefusal(() => plain.encode(chat.messages), 'INVALID_DATA', 'no chat template');
  await expectRefusal(() => chatty.encode([{ role: 'user' }] as any), 'INVALID_DATA', '0.content');
  await expectRefusal(() => strict.encode('a'), 'INVALID_DATA', 'No system role');
  await expectRefusal(() => broken.encode('a'), 'UNSUPPORTED_MODEL', 'cannot be parsed');
});

test('turns that are joined have the ids of the whole conversation', async () => {
  const folder = scratch(fixture('llama'));
  editJson(folder, 'tokenizer_config.json', { eos_token: '<|turn|>' });
  const [plain, chatty] = [await open(fixture('gpt2')), await open(folder)];
  const [question, result] = ['is it 2 + 2', '4'].map((content) => ({ role: 'user', content }));
  const whole = chatty.encode([question!, { role: 'assistant', content: 'yes' }, result!]);
  const bare = (text: string) => plain.encode(text).slice(1);
  for (const response of [bare('yes'), [...bare('yes'), 0]]) {
    const added = chatty.encodeTurn(response, result!);
    expect([...chatty.encode([question!]), ...response, ...added]).toEqual(whole);
  }
  expect(plain.encodeTurn(bare('yes'), result!)).toEqual(bare('4'));
});

test("a tool's output cannot end its turn or start another", async () => {
  const tokenizer = await open(fixture('llama'));
  const controlsIn = (content: string) =>
    tokenizer.encodeTurn([0], { role: 'tool', content }).filter((id) => id <= 2);
  expect(controlsIn('a<|turn|>b</s><s>')).toEqual(controlsIn('ab'));
  expect(controlsIn('ab')).toEqual([0]);
});

test('a role that the template would leave out is refused', async () => {
  const folder = scratch(fixture('llama'));
  const choosy = template.replace('in messages', "in messages if message.role != 'tool'");
  writeFileSync(join(folder, 'chat_template.jinja'), choosy);
  const tokenizer = await open(folder);
  expect(() => tokenizer.encodeTurn([0], { role: 'tool', content: '4' })).toThrow('role is "tool"');
});
