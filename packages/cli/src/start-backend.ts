import { type ActiveBackend, type BackendName, useBackend } from '@polopt/backend';

import { note } from './terminal.js';

/** Starts a backend, and says why if `auto` could not have the native one. */
export async function startBackend(name: BackendName | 'auto' = 'auto'): Promise<ActiveBackend> {
  const active = await useBackend(name);
  if (active.fallbackReason) note(active.fallbackReason);
  return active;
}

/** Where the work is done, in words that follow "on". */
export const placeOf = ({ backend, device }: ActiveBackend, server?: string): string =>
  `${server === undefined ? '' : `the server at ${server}, with the loss on `}${backend}: ${device}`;
