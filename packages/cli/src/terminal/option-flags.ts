/** The library's messages name options, in backticks. The command shows the flags that set them. */
import { settingsSchema } from '@polopt/trainer/internal';

/** The flag for a field: `--group-size` for `groupSize`. */
export const flagOf = (key: string): string =>
  `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The options whose flag has their own name. */
const sameName = new Set([
  ...Object.keys(settingsSchema.shape),
  ...['out', 'resume', 'promptColumn', 'answerColumn', 'maxEpisodeTokens', 'episodeTimeout'],
  ...['promptTemplate', 'system', 'answerFromLastMessage', 'encoding', 'evalShare'],
  ...['batchSize', 'rawPrompts', 'templateOptions'],
  ...['deviceMemory', 'libtensorflow', 'base', 'scale', 'trim', 'dropRate', 'full', 'algorithms'],
  ...['to', 'precision', 'curriculum'],
]);

const otherName = new Map([
  ['environment', '--env'],
  ['evalData', '--eval'],
  ['teachers', '--teacher'],
  ['lora.rank', '--lora-rank'],
  ['lora: false', '--full'],
]);

function flagFor(code: string): string | undefined {
  const [, backend] = /^useBackend\('(\w+)'\)$/.exec(code) ?? [];
  const [, reward] = /^(\w+)Reward\(\)$/.exec(code) ?? [];
  const [name = '', ...value] = code.split(': ');
  if (backend) return `--backend ${backend}`;
  if (reward) return `--reward ${reward}`;
  return sameName.has(name) ? [flagOf(name), ...value].join(' ') : otherName.get(code);
}

/** A message with `epochs: 2` as --epochs 2. What it quotes of a user's text is left alone. */
export const inFlags = (message: string): string =>
  message.replace(
    /"(?:[^"\\\n]|\\.)*"|`([^`\n]+)`/g,
    (whole, code: string | undefined) => (code && flagFor(code)) ?? whole,
  );
