/** Reads a model's text files from a folder, and writes them into one. */
import { PoloptError } from '@polopt/core';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { Config } from '../model/config.js';
import { readText, writeJson } from './files.js';
import { anyObject, ModelFiles, textFiles } from './model-files.js';
import { parseJson } from './parsing.js';
import type { Precision } from './safetensors.js';

async function readTexts(folder: string): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const name of textFiles) {
    if (existsSync(join(folder, name))) texts.set(name, await readText(join(folder, name)));
  }
  return texts;
}

/** Reads them from a model's folder. Unless `anyFamily`, it throws for a model that cannot run here. */
export async function readModelFiles(folder: string, anyFamily = false): Promise<ModelFiles> {
  const texts = await readTexts(folder);
  if (!texts.has('config.json')) {
    throw new PoloptError(
      'MODEL_NOT_FOUND',
      `${folder} has no config.json or adapter_config.json. Give the folder of a Hugging Face model or of a PEFT adapter.`,
    );
  }
  const files = new ModelFiles(folder, texts);
  if (!anyFamily) files.checkRunsHere();
  if (!texts.has('tokenizer.json')) {
    throw new PoloptError(
      'INVALID_MODEL',
      `${folder} has no tokenizer.json. Write one with AutoTokenizer.from_pretrained(…).save_pretrained(…).`,
    );
  }
  return files;
}

/** The files of a model under an adapter. Those that were saved beside the adapter win. */
export async function underAdapter(base: ModelFiles, adapter: string): Promise<ModelFiles> {
  const own = await readTexts(adapter);
  own.delete('config.json');
  if (own.size === 0) return base;
  const settingsIn = (name: string): Record<string, unknown> => {
    const given = parseJson(join(adapter, name), own.get(name) ?? '{}', anyObject);
    return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  };
  const settings = {
    ...settingsIn('special_tokens_map.json'),
    ...settingsIn('tokenizer_config.json'),
  };
  const texts = new Map([...base.texts, ...own]);
  const config = { ...base.json('tokenizer_config.json', anyObject), ...settings };
  texts.set('tokenizer_config.json', JSON.stringify(config, null, 2));
  if (settings.chat_template && !own.has('chat_template.jinja'))
    texts.delete('chat_template.jinja');
  return new ModelFiles(adapter, texts, true);
}

async function writeTokenizer(folder: string, files: ModelFiles): Promise<void> {
  for (const [name, text] of files.texts) {
    if (name !== 'config.json') await writeFile(join(folder, name), text);
  }
}

/** Writes the tokenizer beside an adapter, if the base's would not do. */
export async function writeAdapterTokenizer(folder: string, files: ModelFiles): Promise<void> {
  if (files.adapted) await writeTokenizer(folder, files);
}

/** Writes them beside weights of that precision, which are the decoder's alone. */
export async function writeModelFiles(
  folder: string,
  files: ModelFiles,
  dtype: Precision = 'float32',
): Promise<void> {
  await writeTokenizer(folder, files);
  const whole = new Config(files.folder, files.json('config.json', anyObject));
  const { torch_dtype, ...config } = files.architecture.wrapper?.unwrap(whole) ?? whole.fields;
  await writeJson(join(folder, 'config.json'), { ...config, dtype });
}
