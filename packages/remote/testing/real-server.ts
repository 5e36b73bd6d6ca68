/** SkyRL's own server, with the tiny model, in a folder and on a loopback port of its own. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { tinyModel } from './index.js';

const script = join(import.meta.dirname, '../server/start');

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export async function realServer() {
  const folder = mkdtempSync(join(tmpdir(), 'polopt-skyrl-'));
  const [model, log, port] = [join(folder, 'model'), join(folder, 'log'), await freePort()];
  // The server would take any other safetensors file for weights.
  cpSync(tinyModel, model, { recursive: true, filter: (path) => !/expected\.\w+$/.test(path) });
  const url = `http://127.0.0.1:${port}`;
  let child: ChildProcess | undefined;
  const isUp = () =>
    fetch(`${url}/api/v1/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );

  async function start() {
    const output = openSync(log, 'a');
    // In a group of its own, so that its engine can be killed with it.
    const started = spawn(script, [model, join(folder, 'state'), String(port)], {
      detached: true,
      stdio: ['ignore', output, output],
    });
    child = started;
    while (!(await isUp())) {
      if (started.exitCode !== null) throw new Error(`It ended:\n${readFileSync(log, 'utf8')}`);
      await sleep(200);
    }
  }

  async function kill() {
    if (child?.exitCode !== null || child.signalCode) return;
    process.kill(-child.pid!, 'SIGKILL');
    await once(child, 'exit');
  }

  /** A call that goes by none of the code under test. Queued work gives its result. */
  async function call(path: string, body: object): Promise<any> {
    const response = await fetch(`${url}/api/v1/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    const reply = await response.json();
    return reply.request_id ? call('retrieve_future', { request_id: reply.request_id }) : reply;
  }

  const remove = () => kill().then(() => rmSync(folder, { recursive: true }));
  return { url, model, start, kill, call, remove };
}
