/** Runs the examples as the manual says to, in a project that has only the tarball and their libraries. */
import { spawn } from 'node:child_process';
import { cp, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { lacksChromium, launchChromium } from '../packages/core/testing/chromium.ts';
import { umbrella } from './packages.ts';
import { empty, install, packed, run } from './projects.ts';

const project = await mkdtemp(join(tmpdir(), 'polopt-examples-'));
afterAll(() => rm(project, { recursive: true }));

beforeAll(async () => {
  await empty(project);
  const libraries = ['tsx', 'ml-random-forest', 'minisearch'];
  const versions = libraries.map((name) => `${name}@${umbrella.devDependencies![name]!}`);
  await install(project, packed(umbrella), ...versions);
  await cp(join(project, 'node_modules/polopt/examples'), join(project, 'examples'), {
    recursive: true,
  });
});

const tsx = (...args: string[]) => run(project, join(project, 'node_modules/.bin/tsx'), ...args);

/** For each program, what must hold of the figures that it prints as "Label: 0.5". */
const gains: Record<string, (figure: (label: string) => number) => void> = {
  'cartpole.ts': (figure) => {
    // Random pushes last about 22 steps, and Gym counts 195 as solved.
    expect(figure('Before')).toBeLessThan(30);
    expect(figure('After')).toBeGreaterThanOrEqual(195);
  },
  'co-training.ts': (figure) => {
    // Chance is 0.5, and any one of the twelve features gives about 0.63.
    expect(figure('Policy before')).toBeLessThan(0.7);
    expect(figure('Policy after')).toBeGreaterThan(0.85);
    expect(figure('Forest after')).toBeGreaterThan(figure('Forest before') + 0.03);
  },
  'query-expansion.ts': (figure) => {
    // An expansion that ignores the query can name the topic of only one in five.
    expect(figure('The query alone')).toBeLessThan(0.3);
    expect(figure('Before')).toBeLessThan(0.3);
    expect(figure('After')).toBeGreaterThan(0.7);
  },
  'prompt-rewriting.ts': (figure) => {
    // A policy that reads neither of a user's traits pleases a quarter, and one that reads one, half.
    expect(figure('Before')).toBeLessThan(0.5);
    expect(figure('After')).toBeGreaterThan(0.75);
  },
  // In these two the margin is two standard errors or more.
  'adaptive-decoding.ts': (figure) => {
    expect(figure('Before')).toBeLessThan(figure('The best fixed strategy'));
    expect(figure('After')).toBeGreaterThan(figure('The best fixed strategy') + 0.04);
  },
  'test-time-decoding.ts': (figure) => {
    expect(figure('Before')).toBeLessThan(figure('The best fixed setting') + 0.03);
    expect(figure('After')).toBeGreaterThan(figure('The best fixed setting') + 0.03);
  },
  'early-exit.ts': (figure) => {
    // After k loops, all letters read are smudged once in 3^k, and a guess is wrong five times in six.
    // That is convex in k, so a gate that ignores the text does no better at a mean of k loops.
    const blind = (loops: number) => 1 - 5 / 6 / 3 ** loops;
    expect(figure('Accuracy before')).toBeLessThan(blind(figure('Loops before')));
    expect(figure('Accuracy after')).toBeGreaterThan(blind(figure('Loops after')) + 0.04);
    expect(figure('Accuracy after')).toBeGreaterThan(0.95);
  },
};

test('every program has its test', async () => {
  const programs = (await readdir(join(project, 'examples'))).filter((name) =>
    name.endsWith('.ts'),
  );
  expect(programs.sort()).toEqual(Object.keys(gains).sort());
});

test.each(Object.entries(gains))('%s learns', async (name, check) => {
  const printed = await tsx(join('examples', name));
  check((label) => Number(new RegExp(`^${label}: (.+)$`, 'm').exec(printed)?.[1]));
});

describe.skipIf(lacksChromium('the example page'))('the page', () => {
  let address: string;
  beforeAll(async () => {
    // tsx brings esbuild. With no shims, it fails on any import of Node's modules.
    const flags =
      '--bundle --format=esm --outdir=examples/web --servedir=examples/web --serve=127.0.0.1:0'.split(
        ' ',
      );
    const esbuild = join(project, 'node_modules/.bin/esbuild');
    const server = spawn(esbuild, ['examples/web/main.ts', ...flags], { cwd: project });
    let printed = '';
    server.stderr.on('data', (chunk: Buffer) => (printed += chunk.toString()));
    await new Promise((resolve, reject) => {
      server.stderr.on('data', () => /http:\S+\s/.test(printed) && resolve(undefined));
      server.on('error', reject).on('exit', () => reject(new Error(printed)));
    });
    address = /http:\S+/.exec(printed)![0];
    // It serves until its input ends.
    return () => void server.stdin.end();
  });

  async function open(browser: Browser, script = '') {
    const [page, errors] = [await browser.newPage(), [] as string[]];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.addInitScript(script);
    // If the page cannot be bundled, esbuild answers with its errors.
    const response = (await page.goto(address))!;
    expect(response.status(), await response.text()).toBe(200);
    return { page, errors };
  }

  const cells = async (page: Page, table: string, column: number) =>
    page.locator(`#${table} td:nth-child(${column})`).allTextContents();

  test('it trains the chosen recipe on WebGPU, with the figures that Node gives', async () => {
    // SwiftShader takes seconds for a step, so the run is tiny.
    const numbers = { seed: 1, warmSteps: 2, steps: 2, prompts: 1, tests: 1 };
    const script = `
      import { useBackend } from 'polopt/backend';
      import { train } from './examples/web/train.js';
      await useBackend('wasm');
      const all = [];
      for await (const each of train(${JSON.stringify({ ...numbers, recipe: 'ppo' })})) all.push(each);
      console.log(JSON.stringify(all));`;
    await writeFile(join(project, 'in-node.ts'), script);
    const inNode: any[] = JSON.parse(await tsx('in-node.ts'));

    const browser = await launchChromium([
      '--enable-unsafe-webgpu',
      '--use-webgpu-adapter=swiftshader',
    ]);
    const { page, errors } = await open(browser);
    await page.selectOption('#recipe', 'ppo');
    for (const [name, value] of Object.entries(numbers))
      await page.fill(`[name=${name}]`, String(value));
    const shown = await page.evaluateHandle(() => {
      const [status, all] = [document.getElementById('status')!, [] as [string, number][]];
      const points = () => document.querySelectorAll('#reward circle').length;
      new MutationObserver(() => all.push([status.textContent, points()])).observe(status, {
        childList: true,
      });
      return all;
    });
    await page.click('#start');
    await page.getByText(/^(Finished|Training failed)/).waitFor({ timeout: 400_000 });
    expect(errors).toEqual([]);
    expect(await page.textContent('#backend')).toBe('Backend: webgpu');

    const messages = await shown.jsonValue();
    const losses = messages
      .flatMap(([text]) => /loss is (.+)\.$/.exec(text)?.[1] ?? [])
      .map(Number);
    const expected = inNode.filter(({ type }) => type === 'warm');
    expect(losses).toEqual(expected.map(({ loss }) => expect.closeTo(loss, 3)));
    expect(losses[1]).toBeLessThan(losses[0]! - 0.2);

    expect(messages.filter(([text]) => text.startsWith('ppo'))).toEqual([
      [expect.stringContaining('step 1 of 2'), 1],
      [expect.stringContaining('step 2 of 2'), 2],
    ]);
    // Only PPO has a critic, and the default recipe would report its KL.
    const metrics = await cells(page, 'metrics', 1);
    expect(metrics).toContain('value/loss');
    expect(metrics).not.toContain('kl');
    const { responses } = inNode.findLast(({ type }) => type === 'step');
    expect(await cells(page, 'responses', 2)).toEqual([responses[0].text]);
  });

  test.each([
    ['has no WebGPU', 'delete Navigator.prototype.gpu'],
    ['finds no adapter', 'GPU.prototype.requestAdapter = async () => null'],
  ])('it says what is missing in a browser that %s', async (_, script) => {
    const { page, errors } = await open(await launchChromium(), script);
    await page.getByText('This page needs WebGPU').waitFor();
    expect(await page.isDisabled('#start')).toBe(true);
    expect(errors).toEqual([]);
  });
});
