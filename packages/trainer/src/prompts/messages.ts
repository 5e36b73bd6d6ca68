/** Conversations, from the forms in which data sets keep them. */
import type { ChatMessage, Prompt } from '@polopt/core';
import { show, usualRole } from '@polopt/core/internal';

import { isRecord } from './columns.js';
import { parseJson } from './formats/text-file.js';
import { refuse } from './row.js';

/** Whether a message is written as ShareGPT writes it, with `from` and `value`. */
export const isShareGpt = (message: unknown): message is { from: string; value?: unknown } =>
  isRecord(message) && message.role === undefined && typeof message.from === 'string';

/** The key with which a text opens, if it starts as a list of messages does. */
export const firstKeyOf = (cell: unknown): string | undefined =>
  typeof cell === 'string'
    ? /^\s*\[\s*\{\s*["'](role|content|from|value)["']\s*:/.exec(cell)?.[1]
    : undefined;

/** The messages that a cell spells out. */
export const parseMessages = (place: string, cell: string): unknown =>
  parseJson(`${place}: the prompt`, cell, 'Chat messages in a cell are written as JSON.');

function textOf(place: string, part: unknown): string {
  if (typeof part === 'string') return part;
  const fields = isRecord(part) ? part : {};
  const { type = Object.keys(fields)[0], text } = fields;
  if (/^((in|out)put_)?text$/.test(String(type))) {
    return typeof text === 'string'
      ? text
      : refuse(`${place} has a part with no "text". Add it, or remove the part.`);
  }
  return refuse(
    `${place} has a part of the type ${show(type ?? part)}, and only text can be trained on. Remove the row, or write the part as {"type": "text", "text": "…"}.`,
  );
}

/** A message with its content as text. One that cannot be made so is left for the schema to refuse. */
function toMessage(place: string, given: unknown): unknown {
  if (isShareGpt(given)) {
    const { from, value, ...others } = given;
    return toMessage(place, { role: usualRole(from), content: value, ...others });
  }
  if (!isRecord(given)) return given;
  const parts = [given.content ?? []].flat();
  const calls = [given.tool_calls ?? given.function_call ?? []].flat();
  if (parts.length + calls.length === 0) return given;
  return {
    ...given,
    content: parts
      .map((part) => textOf(place, part))
      .join('')
      .normalize(),
  };
}

/** A cell as a prompt. Some programs save é as e and an accent, which a model would read as other tokens. */
export function toPrompt(place: string, cell: unknown): unknown {
  if (typeof cell === 'string') return cell.normalize();
  if (!Array.isArray(cell)) return cell;
  return cell.map((message, index) => toMessage(`${place}, message ${index + 1}`, message));
}

/** Whether a message is the system's, under any name for that role. */
export const isSystem = ({ role }: ChatMessage): boolean => usualRole(role) === 'system';

/** The message with which a prompt ends, if it is the assistant's. */
export function lastReply(prompt: Prompt): ChatMessage | undefined {
  const last = typeof prompt === 'string' ? undefined : prompt.at(-1);
  return last && usualRole(last.role) === 'assistant' ? last : undefined;
}

/** A conversation as what was asked, and the assistant's last message as its answer. */
export function splitReply(place: string, prompt: Prompt): { prompt: Prompt; answer: string } {
  const reply = lastReply(prompt);
  const fail = (why: string): never =>
    refuse(
      `${place} ${why}, so \`answerFromLastMessage\` cannot be used on it. Mend or remove the row.`,
    );
  if (!reply || typeof prompt === 'string')
    return fail("does not end with the assistant's message");
  if (!/\S/.test(reply.content)) fail('has no text in its last message');
  const asked = prompt.slice(0, -1);
  if (asked.every(isSystem)) fail('has no question before its answer');
  return { prompt: asked, answer: reply.content };
}

/** The prompt under a system message. Many templates allow only one, so the prompt's own is joined to it. */
export function withSystem(prompt: Prompt, system: string | undefined): Prompt {
  if (system === undefined) return prompt;
  const messages = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;
  const [first, ...rest] = messages;
  const content = system.normalize();
  return first && isSystem(first)
    ? [{ ...first, content: [content, first.content].filter(Boolean).join('\n\n') }, ...rest]
    : [{ role: 'system', content }, ...messages];
}
