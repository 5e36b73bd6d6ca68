/** Finds, in an example, the replies that supervised training learns from. */
import { type ChatMessage, type Policy, PoloptError, type Prompt } from '@polopt/core';
import { parse, usualRole } from '@polopt/core/internal';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';

import { structureIn } from '../prompts/columns.js';
import { type Example, exampleSchema } from '../prompts/example.js';
import { firstKeyOf, isSystem, lastReply, toPrompt, withSystem } from '../prompts/messages.js';
import { inPlace, type Problem } from '../sampling/problems.js';
import { templateOptionsOf } from '../sampling/template-options.js';

/** What is asked, and one reply or a better and a worse one. */
export type Lesson = { readonly prompt: Prompt; readonly replies: readonly Prompt[] };

function refuse(place: string, why: string): never {
  throw new PoloptError('INVALID_DATA', `${place} ${why}.`);
}

const isAssistant = ({ role }: ChatMessage): boolean => usualRole(role) === 'assistant';

const spellsMessages = z.array(
  z
    .looseObject({ role: z.string(), content: z.json() })
    .or(z.looseObject({ from: z.string(), value: z.json() })),
);

/** The text or the messages in a column, if it holds anything. */
function replyIn(example: Example, column: string, place: string): Prompt | undefined {
  const cell = example[column] ?? '';
  if (cell === '') return undefined;
  if (typeof cell === 'number' || typeof cell === 'boolean') return String(cell);
  // A reply may well be JSON of its own.
  const spelled = firstKeyOf(cell) && spellsMessages.safeParse(structureIn(cell)).data;
  const messages = spelled || cell;
  const listed = typeof messages === 'object' && 'role' in Object(messages) ? [messages] : messages;
  const schema = z.object({ [column]: exampleSchema.shape.prompt });
  return parse(place, schema, { [column]: toPrompt(place, listed) }, 'INVALID_DATA')[column];
}

/** The messages before `start`. The row's prompt must repeat them, and may add a system message. */
function askedIn(
  conversation: readonly ChatMessage[],
  start: number,
  prompt: Prompt,
  place: string,
): Prompt {
  const given = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;
  const isRepeated = ({ content }: ChatMessage): boolean =>
    conversation.some((each) => each.content.trim() === content.trim());
  if (!given.every((message) => isSystem(message) || isRepeated(message))) {
    refuse(
      place,
      'has a whole conversation as its reply, and a prompt that is no part of it. Leave out `promptTemplate`, or name the conversation with `promptColumn`',
    );
  }
  const asked = conversation.slice(0, start);
  const [system, own] = [given.find(isSystem)?.content, asked.find(isSystem)?.content];
  return withSystem(
    own && system?.endsWith(own) ? asked.filter((each) => !isSystem(each)) : asked,
    system,
  );
}

/** `completion`; or else the prompt itself, if it ends with the assistant; or else `answer` or `messages`. */
export function demonstrationIn(example: Example, place: string): Lesson {
  const { prompt } = example;
  const reply =
    replyIn(example, 'completion', place) ??
    (lastReply(prompt) && prompt) ??
    replyIn(example, 'answer', place) ??
    replyIn(example, 'messages', place) ??
    (typeof prompt === 'string' || 'completion' in example || 'answer' in example
      ? undefined
      : prompt);
  if (reply === undefined) {
    refuse(
      place,
      'has nothing to learn from. Give it a "completion", or messages from the assistant, or name the column with `answerColumn`',
    );
  }
  if (typeof reply === 'string' || (isAssistant(reply[0] as ChatMessage) && reply !== prompt))
    return { prompt, replies: [reply] };
  // An opening greeting from the assistant answers nothing, and is part of the prompt.
  const question = reply.findIndex(({ role }) => usualRole(role) === 'user');
  const start = reply.findIndex((message, i) => i > question && isAssistant(message));
  if (question < 0 || start < 0)
    refuse(
      place,
      'has no message from the assistant after one from the user. Mend or remove the row',
    );
  return { prompt: askedIn(reply, start, prompt, place), replies: [reply.slice(start)] };
}

/** Two whole transcripts, as the words with which both begin and what each then says. */
function splitTexts(chosen: string, rejected: string, place: string): Lesson {
  let shared = 0;
  while (shared < chosen.length && chosen[shared] === rejected[shared]) shared++;
  // A space goes with the word after it, as it does in a token.
  let start = shared - 1;
  while (start > 0 && /\S/.test(chosen.charAt(start))) start--;
  if (start <= 0)
    refuse(
      place,
      'has a "chosen" and a "rejected" that begin with no words in common. Give it a "prompt"',
    );
  return { prompt: chosen.slice(0, start), replies: [chosen.slice(start), rejected.slice(start)] };
}

/** `chosen` and `rejected`. Messages with which both begin are their prompt. */
export function preferenceIn(example: Example, place: string): Lesson {
  const replies = ['chosen', 'rejected'].map(
    (column) =>
      replyIn(example, column, place) ??
      refuse(place, `has no "${column}". A preference needs "chosen" and "rejected"`),
  );
  const [chosen, rejected] = replies as [Prompt, Prompt];
  const isBare = (reply: Prompt): boolean =>
    typeof reply === 'string' || isAssistant(reply[0] as ChatMessage);
  if (example.prompt === chosen && typeof chosen === 'string' && typeof rejected === 'string') {
    return splitTexts(chosen, rejected, place);
  }
  if (isBare(chosen) && isBare(rejected)) return { prompt: example.prompt, replies };
  if (typeof chosen !== 'string' && typeof rejected !== 'string') {
    const differs = chosen.findIndex((message, i) => !isDeepStrictEqual(message, rejected[i]));
    const start = differs < 0 ? chosen.length - 1 : differs;
    const rest = [chosen.slice(start), rejected.slice(start)];
    if (start > 0 && rest.every((reply) => reply.length > 0 && isBare(reply))) {
      return { prompt: askedIn(chosen, start, example.prompt, place), replies: rest };
    }
  }
  return refuse(
    place,
    'has a "chosen" and a "rejected" that do not answer the same messages. Make them differ first in a message from the assistant',
  );
}

/** An example's lesson as token ids. The first reply is the best. */
export function toLesson(
  policy: Policy,
  example: Example,
  place: string,
  { prompt, replies }: Lesson,
): Problem {
  const options = templateOptionsOf(example, place);
  const encoded = replies.map((reply) => {
    const found = inPlace(place, () => policy.encodeReply?.(prompt, reply, options));
    if (!found)
      throw new PoloptError(
        'INVALID_OPTION',
        'This policy cannot learn from given replies. Give it an encodeReply method.',
      );
    const length = found.promptTokens.length + found.tokens.length;
    if (found.promptTokens.length === 0)
      refuse(place, 'has a prompt with no token that the model knows');
    if (!found.written.includes(true))
      refuse(place, 'has no reply to learn, since each has a weight of 0. Remove the row');
    if (length > policy.maxLength) {
      refuse(
        place,
        `has ${length} tokens with its reply, and the model's limit is ${policy.maxLength}. Shorten or remove the row`,
      );
    }
    return found;
  });
  const promptTokens = encoded[0]?.promptTokens ?? [];
  return {
    example: { ...example, prompt },
    templateOptions: options,
    promptTokens,
    replies: encoded,
  };
}
