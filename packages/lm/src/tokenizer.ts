import { Template } from '@huggingface/jinja';
import * as tokenizers from '@huggingface/tokenizers';
import { type ChatMessage, PoloptError, type Prompt } from '@polopt/core';
import { messageOf, parse } from '@polopt/core/internal';
import { join } from 'node:path';
import { z } from 'zod';

import { unreadable } from './checkpoint/files.js';
import type { ModelFiles } from './checkpoint/model-files.js';

/** What we use of the library's tokenizer, whose own declarations Node's resolution cannot follow. */
type Codec = {
  encode(text: string, options: { add_special_tokens: boolean }): { ids: number[] };
  decode(
    ids: number[],
    options: { skip_special_tokens: boolean; clean_up_tokenization_spaces: boolean },
  ): string;
  token_to_id(token: string): number | undefined;
  id_to_token(id: number): string | undefined;
};
const Codec = tokenizers.Tokenizer as new (tokenizer: object, config: object) => Codec;

const specialToken = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();
const specialTokens = z.object({
  bos_token: specialToken,
  eos_token: specialToken,
  pad_token: specialToken,
  unk_token: specialToken,
});
const namedTemplates = z
  .array(z.object({ name: z.string(), template: z.string() }))
  .transform((templates) => templates.find(({ name }) => name === 'default')?.template);
const tokenizerConfig = z.looseObject({
  chat_template: z.union([z.string(), namedTemplates]).nullish(),
});
const tokenId = z.int().nonnegative();
const endTokens = z.object({ eos_token_id: z.union([tokenId, z.array(tokenId)]).nullish() });
const conversation = z.array(z.looseObject({ role: z.string(), content: z.string() })).min(1);
const tokenizerDefinition = z.looseObject({
  added_tokens: z
    .array(z.looseObject({ content: z.string(), special: z.boolean().optional() }))
    .optional(),
});

// Two characters that Unicode reserves for a program's own use.
const [responseMark, seam] = ['\uFDD0', '\uFDD1'];

/** Turns prompts into token ids as transformers does, and responses back into text. */
export class Tokenizer {
  /** Every id that the configuration, the generation settings or the tokenizer calls an end. */
  readonly endTokens: readonly number[];
  private readonly codec: Codec;
  private readonly special: Readonly<Record<string, string>>;
  /** How the tokens that give a conversation its structure are spelled. */
  private readonly controls: readonly string[];
  private readonly templateText: string | undefined;
  private template: Template | undefined;

  constructor(files: ModelFiles) {
    const config = files.json('tokenizer_config.json', tokenizerConfig);
    const definition = files.json('tokenizer.json', tokenizerDefinition);
    try {
      this.codec = new Codec(definition, config);
    } catch (error) {
      throw unreadable(join(files.folder, 'tokenizer.json'), messageOf(error), 'INVALID_MODEL');
    }
    this.templateText = files.text('chat_template.jinja') ?? config.chat_template ?? undefined;
    this.special = Object.fromEntries(
      (['special_tokens_map.json', 'tokenizer_config.json'] as const)
        .flatMap((name) => Object.entries(files.json(name, specialTokens)))
        .flatMap(([role, token]) => (token ? [[role, token]] : [])),
    );

    const ends = [
      files.json('config.json', endTokens).eos_token_id,
      files.json('generation_config.json', endTokens).eos_token_id,
      this.codec.token_to_id(this.special.eos_token ?? ''),
    ];
    this.endTokens = [...new Set(ends.flatMap((ids) => ids ?? []))];
    this.controls = [
      ...(definition.added_tokens ?? []).flatMap(({ content, special }) =>
        special ? content : [],
      ),
      ...this.endTokens.flatMap((id) => this.codec.id_to_token(id) ?? []),
    ];
  }

  encode(prompt: Prompt): number[] {
    if (typeof prompt === 'string' && this.templateText === undefined) {
      return this.codec.encode(prompt, { add_special_tokens: true }).ids;
    }
    const messages =
      typeof prompt === 'string'
        ? [{ role: 'user', content: prompt }]
        : parse('A chat prompt', conversation, prompt, 'INVALID_DATA');
    // The template writes any start token itself.
    return this.codec.encode(this.render(messages), { add_special_tokens: false }).ids;
  }

  /**
   * The ids that close `response`, add `message` and open the next response. With no chat template,
   * they are the message's text alone. A control token that the message spells out stays text.
   */
  encodeTurn(response: readonly number[], message: ChatMessage): number[] {
    // No token is looked for across a seam.
    const content = this.controls.reduce(
      (text, control) => text.replaceAll(control, () => control.replace(/^./su, `$&${seam}`)),
      message.content.replaceAll(responseMark, '').replaceAll(seam, ''),
    );
    const text =
      this.templateText === undefined ? content : this.afterResponse({ ...message, content });
    const ids = text
      .split(seam)
      .flatMap((piece) => this.codec.encode(piece, { add_special_tokens: false }).ids);

    // A response that was not cut off already has the end token with which the template closes it.
    const end = ids.findIndex((id) => this.endTokens.includes(id));
    const closes = end >= 0 && this.decode(ids.slice(0, end)).trim() === '';
    return closes && this.endTokens.includes(response.at(-1) ?? -1) ? ids.slice(end + 1) : ids;
  }

  decode(tokens: readonly number[]): string {
    // An output layer is often wider than the vocabulary, and an end id need not be marked special.
    const ids = tokens.filter(
      (id) => this.codec.id_to_token(id) !== undefined && !this.endTokens.includes(id),
    );
    const options = { skip_special_tokens: true, clean_up_tokenization_spaces: false };
    return ids.length === 0 ? '' : this.codec.decode(ids, options);
  }

  /** What the template writes after a response, when `message` follows it. */
  private afterResponse(message: ChatMessage): string {
    const rendered = (content: string): string | undefined =>
      this.render([
        { role: 'user', content: '?' },
        { role: 'assistant', content: responseMark },
        { ...message, content },
      ]).split(responseMark)[1];
    const text = rendered(message.content);
    if (text !== undefined && rendered(seam)?.includes(seam)) return text;
    throw new PoloptError(
      'INVALID_DATA',
      `The model's chat template leaves out a message whose role is "${message.role}". Give it the role "user".`,
    );
  }

  private render(messages: readonly ChatMessage[]): string {
    if (this.templateText === undefined) {
      throw new PoloptError(
        'INVALID_DATA',
        'The prompt is a list of messages, but this model has no chat template. Give it as text, or use a chat model.',
      );
    }
    try {
      this.template ??= new Template(this.templateText);
      return this.template.render({ ...this.special, messages, add_generation_prompt: true });
    } catch (error) {
      throw this.template
        ? new PoloptError(
            'INVALID_DATA',
            `The model's chat template rejected a prompt: ${messageOf(error)}. Check its roles and their order.`,
          )
        : new PoloptError(
            'UNSUPPORTED_MODEL',
            `The model's chat template cannot be parsed: ${messageOf(error)}. Put a simpler one in its chat_template.jinja.`,
          );
    }
  }
}
