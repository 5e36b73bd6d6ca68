/** All of a Hugging Face model but its weights: the configuration and the tokenizer. */
import { PoloptError } from '@polopt/core';
import type { TokenLimits } from '@polopt/core/internal';
import { z } from 'zod';

import type { Architecture } from '../model/architecture.js';
import { readArchitecture } from '../model/families/index.js';
import { parseJson } from './parsing.js';

export const textFiles = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'chat_template.jinja',
] as const;

export const anyObject = z.record(z.string(), z.unknown());
const stated = z.int().positive().nullish();
const statedLimits = z.object({ vocab_size: stated, max_position_embeddings: stated });

/** The text files of a model, held in memory so that an export needs nothing from their source. */
export class ModelFiles {
  #architecture: Architecture | undefined;

  constructor(
    /** Where they came from, for error messages. */
    readonly folder: string,
    readonly texts: ReadonlyMap<string, string>,
    /** Whether an adapter brought some of them. */
    readonly adapted = false,
  ) {}

  /** Reading it throws for a model that cannot run here. */
  get architecture(): Architecture {
    return this.checkRunsHere();
  }

  checkRunsHere(): Architecture {
    const path = this.pathOf('config.json');
    return (this.#architecture ??= readArchitecture(path, this.json('config.json', anyObject)));
  }

  /** What a prompt must keep to, for a model of any family. A limit that is not stated is left to its server. */
  get limits(): TokenLimits {
    try {
      return this.architecture;
    } catch (error) {
      if (!(error instanceof PoloptError && error.code === 'UNSUPPORTED_MODEL')) throw error;
    }
    const whole = this.json(
      'config.json',
      statedLimits.extend({ text_config: statedLimits.nullish() }),
    );
    const given = { ...whole, ...whole.text_config };
    return {
      vocabularySize: given.vocab_size ?? Infinity,
      maxLength: given.max_position_embeddings ?? Infinity,
    };
  }

  /** How an error message names one of them. */
  pathOf(name: (typeof textFiles)[number]): string {
    return `${this.folder}/${name}`;
  }

  text(name: (typeof textFiles)[number]): string | undefined {
    return this.texts.get(name);
  }

  /** A JSON file's content. An absent file counts as an empty object. */
  json<Schema extends z.ZodType>(
    name: (typeof textFiles)[number],
    schema: Schema,
  ): z.output<Schema> {
    return parseJson(this.pathOf(name), this.texts.get(name) ?? '{}', schema);
  }
}
