import * as tokenizers from '@huggingface/tokenizers';
import {
  type ChatMessage,
  type EncodedReply,
  PoloptError,
  type Prompt,
  type TemplateOptions,
} from '@polopt/core';
import { messageOf, parse, usualRole } from '@polopt/core/internal';
import { z } from 'zod';

import type { ModelFiles } from '../checkpoint/model-files.js';
import { unreadable } from '../checkpoint/parsing.js';
import { at } from '../lists.js';
import { ChatTemplate, mark } from './chat-template.js';
import { Frame } from './frame.js';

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
const namedTemplates = z.array(z.object({ name: z.string(), template: z.string() }));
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

/** How a policy turns prompts into tokens. */
export type PromptOptions = {
  /** Gives text to the model as it is, with no chat template. */
  readonly rawPrompts?: boolean | undefined;
  /** Variables for the chat template, such as `enable_thinking` or `tools`. A prompt's own win over them. */
  readonly templateOptions?: TemplateOptions | undefined;
};

/** The check on {@link PromptOptions}. */
export const promptOptions = z.object({
  rawPrompts: z.boolean().optional(),
  templateOptions: z.record(z.string(), z.json()).optional(),
});

/** No token is looked for across it. Unicode reserves the character for a program's own use. */
const seam = '\uFDD1';

/** Whether a special token sets off a part of a response, as `<think>` and `[/ANSWER]` do. */
function isTag(token: string, all: ReadonlySet<string>): boolean {
  const [, open = '', slash, name = 's>'] = /^([<[]\|?)(\/?)(.+)$/.exec(token) ?? [];
  const hasTwin = name !== 's>' && all.has(`${open}${slash ? '' : '/'}${name}`);
  return hasTwin || /think|thought|reason|answer|solution|tool/i.test(token);
}

const asMessages = (text: Prompt, role: string): ChatMessage[] =>
  typeof text === 'string'
    ? [{ role, content: text }]
    : parse('A chat prompt', conversation, text, 'INVALID_DATA');

/** A text in which these tokens, where it spells them out, are encoded as any other text. */
const asPlainText = (text: string, tokens: readonly string[]): string =>
  tokens.reduce(
    (all, token) => all.replaceAll(token, () => token.replace(/^./su, `$&${seam}`)),
    text.replaceAll(mark, '').replaceAll(seam, ''),
  );

/** Turns prompts into token ids as transformers does, and responses back into text. */
export class Tokenizer {
  /** Every id that the model's files call an end, and the one with which its template closes a response. */
  readonly endTokens: readonly number[];
  /** Those of its options that are set, for a policy's description. */
  readonly description: Readonly<Record<string, string | boolean>>;
  private readonly codec: Codec;
  private readonly startToken: string;
  /** The id that ends a text outside any template. */
  private readonly textEnd: number | undefined;
  /** How the tokens that give a conversation its structure are spelled. */
  private readonly controls: readonly string[];
  private readonly frame: Frame | undefined;
  /** The ids that are no part of a response's text. */
  private readonly hidden: ReadonlySet<number | undefined>;
  private readonly template: ChatTemplate | undefined;
  /** Some models have another template for prompts with tools. */
  private readonly toolTemplate: ChatTemplate | undefined;

  constructor(
    files: ModelFiles,
    private readonly options: PromptOptions = {},
  ) {
    const config = files.json('tokenizer_config.json', tokenizerConfig);
    const definition = files.json('tokenizer.json', tokenizerDefinition);
    try {
      this.codec = new Codec(definition, config);
    } catch (error) {
      throw unreadable(files.pathOf('tokenizer.json'), messageOf(error), 'INVALID_MODEL');
    }
    const named: Record<string, string> = Object.fromEntries(
      (['special_tokens_map.json', 'tokenizer_config.json'] as const)
        .flatMap((name) => Object.entries(files.json(name, specialTokens)))
        .flatMap(([role, token]) => (token ? [[role, token]] : [])),
    );
    this.startToken = named.bos_token ?? '';

    const { rawPrompts, templateOptions } = options;
    const sources = files.text('chat_template.jinja') ?? config.chat_template ?? [];
    const [usual, forTools] = ['default', 'tool_use'].map((wanted) => {
      const source =
        typeof sources === 'string'
          ? sources
          : sources.find(({ name }) => name === wanted)?.template;
      return source === undefined
        ? undefined
        : new ChatTemplate(source, { ...named, ...templateOptions });
    });
    [this.template, this.toolTemplate] = rawPrompts ? [] : [usual, forTools];
    this.checkOptions(Object.keys(templateOptions ?? {}));
    this.description = {
      ...(rawPrompts && { rawPrompts }),
      ...(templateOptions && { templateOptions: JSON.stringify(templateOptions) }),
    };

    const added = definition.added_tokens ?? [];
    this.frame =
      usual &&
      new Frame(
        usual,
        added.map(({ content }) => content),
        this.startToken,
      );
    const ends = [
      files.json('config.json', endTokens).eos_token_id,
      files.json('generation_config.json', endTokens).eos_token_id,
      ...[named.eos_token, this.frame?.endOfTurn].map((token) =>
        this.codec.token_to_id(token ?? ''),
      ),
    ];
    this.endTokens = [...new Set(ends.flatMap((ids) => ids ?? []))];
    this.textEnd = this.codec.token_to_id(named.eos_token ?? '') ?? this.endTokens[0];
    this.controls = [
      ...added.flatMap(({ content, special }) => (special ? content : [])),
      ...this.endTokens.flatMap((id) => this.codec.id_to_token(id) ?? []),
    ];
    const all = new Set(this.controls);
    const unseen = this.controls.filter((token) => !isTag(token, all));
    // An end id need not be marked special.
    this.hidden = new Set([
      ...unseen.map((token) => this.codec.token_to_id(token)),
      ...this.endTokens,
    ]);
  }

  encode(prompt: Prompt, options: TemplateOptions = {}): number[] {
    const messages = asMessages(prompt, 'user');
    const template = this.templateFor(options);
    if (!template) {
      if (typeof prompt === 'string') return this.idsOf(prompt, true);
      const why = this.options.rawPrompts
        ? '`rawPrompts` turns the chat template off'
        : 'this model has no chat template';
      throw new PoloptError(
        'INVALID_DATA',
        `The prompt is a list of messages, but ${why}. Give it as text, or use a chat model's template.`,
      );
    }
    const wrapped = messages.find(({ content }) => this.frame?.isAround(content));
    // The template writes any start token itself.
    if (!wrapped || !this.frame) return this.idsOf(template.prompt(messages, options));
    if (messages.length > 1) {
      throw new PoloptError(
        'INVALID_DATA',
        "One of the prompt's messages already carries the chat template. Give it alone, or without the template's marks.",
      );
    }
    return this.idsOf(this.frame.started(wrapped.content));
  }

  /** The ids of a prompt and all that followed it, as a reward model reads them. */
  encodeExchange(prompt: Prompt, replies: readonly ChatMessage[]): number[] {
    if (!this.template) {
      // That refuses a list of messages.
      return this.encode(
        typeof prompt === 'string'
          ? prompt + replies.map(({ content }) => content).join('')
          : prompt,
      );
    }
    const messages = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : [...prompt];
    const prefill = messages.at(-1)?.role === 'assistant' ? messages.pop()?.content : undefined;
    const whole = replies.map((reply, i) =>
      i === 0 && prefill ? { ...reply, content: prefill + reply.content } : reply,
    );
    return this.idsOf(this.template.finished([...messages, ...whole]));
  }

  /**
   * The ids that close `response`, add `message` and open the next response. With no chat template,
   * they are the message's text alone. A control token that the message spells out stays text.
   */
  encodeTurn(
    response: readonly number[],
    message: ChatMessage,
    options: TemplateOptions = {},
  ): number[] {
    return this.between(response, [message], options);
  }

  /** Later turns are joined as an episode joins them, so that the model learns from what it will see. */
  encodeReply(prompt: Prompt, reply: Prompt, options: TemplateOptions = {}): EncodedReply {
    const promptTokens = this.encode(prompt, options);
    const messages = [...asMessages(prompt, 'user'), ...asMessages(reply, 'assistant')];
    const template = this.templateFor(options);
    const [tokens, written]: [number[], boolean[]] = [[], []];
    const add = (ids: readonly number[], isOwn: boolean): void =>
      ids.forEach((id) => (tokens.push(id), written.push(isOwn)));

    let others: ChatMessage[] = [];
    for (let i = asMessages(prompt, 'user').length; i < messages.length; i++) {
      const message = at(messages, i) as ChatMessage & { weight?: unknown };
      if (usualRole(message.role) !== 'assistant') {
        others.push(message);
        continue;
      }
      if (tokens.length > 0) add(this.between(tokens, others, options), false);
      const content = this.withEndsAsText(message.content);
      const text = this.frame?.isAround(at(messages, 0).content)
        ? content + (template?.closing ?? '')
        : (template?.replyText(messages.slice(0, i), { ...message, content }, options) ?? content);
      // OpenAI's files mark a message that is not to be learned with a weight of 0.
      add(this.responseAfter([...promptTokens, ...tokens], text), message.weight !== 0);
      others = [];
    }
    return { promptTokens, tokens, written };
  }

  /** A response's text. Of the special tokens, only tags are in it. */
  decode(tokens: readonly number[]): string {
    return this.spell(tokens.filter((id) => !this.hidden.has(id)));
  }

  /** The text of some ids with every special token, as the model sees them. */
  spell(tokens: readonly number[]): string {
    // An output layer is often wider than the vocabulary.
    const ids = tokens.filter((id) => this.codec.id_to_token(id) !== undefined);
    const options = { skip_special_tokens: false, clean_up_tokenization_spaces: false };
    return ids.length === 0 ? '' : this.codec.decode(ids, options);
  }

  private between(
    response: readonly number[],
    messages: readonly ChatMessage[],
    options: TemplateOptions,
  ): number[] {
    const asText = messages.map((message) => ({
      ...message,
      content: asPlainText(message.content, this.controls),
    }));
    const text =
      this.templateFor(options)?.afterResponse(asText, options) ??
      asText.map(({ content }) => content).join('');
    const ids = text.split(seam).flatMap((piece) => this.idsOf(piece));

    // A response that was not cut off already has the end token with which the template closes it.
    const end = ids.findIndex((id) => this.endTokens.includes(id));
    const closes = end >= 0 && this.decode(ids.slice(0, end)).trim() === '';
    return closes && this.endTokens.includes(response.at(-1) ?? -1) ? ids.slice(end + 1) : ids;
  }

  /** A reply may speak of an end token, as HTML's `</s>` does. Only one that it ends with is meant. */
  private withEndsAsText(reply: string): string {
    const ends = this.endTokens.flatMap((id) => this.codec.id_to_token(id) ?? []);
    const last = ends.find((token) => reply.trimEnd().endsWith(token)) ?? '';
    return last
      ? asPlainText(reply.trimEnd().slice(0, -last.length), ends) + last
      : asPlainText(reply, ends);
  }

  /** The ids of a response, up to its first end token, which is added if there is none. */
  private responseAfter(context: readonly number[], text: string): number[] {
    // By itself a text may get a space in front, or split otherwise than it does in its place.
    const lead = this.spell(context.slice(-4));
    const [first = '', ...rest] = text.split(seam);
    const [before, joined] = [this.idsOf(lead), this.idsOf(lead + first)];
    const opening = before.every((id, i) => id === joined[i])
      ? joined.slice(before.length)
      : this.idsOf(first);
    const ids = [...opening, ...rest.flatMap((piece) => this.idsOf(piece))];
    const end = ids.findIndex((id) => this.endTokens.includes(id));
    if (end >= 0) return ids.slice(0, end + 1);
    if (this.textEnd !== undefined) return [...ids, this.textEnd];
    throw new PoloptError(
      'INVALID_MODEL',
      'The model names no end token, so it cannot learn to stop. Set "eos_token" in its tokenizer_config.json.',
    );
  }

  /** With `complete`, the tokenizer adds what it adds to any text, unless the text has its start token. */
  private idsOf(text: string, complete = false): number[] {
    const hasStart = this.startToken !== '' && text.startsWith(this.startToken);
    return this.codec.encode(text, { add_special_tokens: complete && !hasStart }).ids;
  }

  private templateFor(options: TemplateOptions): ChatTemplate | undefined {
    const { tools } = { ...this.options.templateOptions, ...options };
    return (tools ? this.toolTemplate : undefined) ?? this.template;
  }

  /** A misspelt option would change nothing, in silence. */
  private checkOptions(names: readonly string[]): void {
    const unread = names.find(
      (name) => ![this.template, this.toolTemplate].some((each) => each?.mentions(name)),
    );
    if (unread === undefined) return;
    throw new PoloptError(
      'INVALID_OPTION',
      `\`templateOptions\` has "${unread}", which ${this.template ? "the model's chat template never reads" : 'has no effect without a chat template'}. Check its spelling, or leave it out.`,
    );
  }
}
