import { type Browser, chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import which from 'which';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find((found) => found !== null);

/** Whether to leave out tests of `what` for want of Chromium, which it then says. In CI they fail instead. */
export function lacksChromium(what: string): boolean {
  const leftOut = executablePath === undefined && !process.env.CI;
  if (leftOut) console.warn(`\n*** NOT TESTED: ${what} in a browser. Install Chromium.\n`);
  return leftOut;
}

/** Starts Chromium, which is closed after the test. */
export async function launchChromium(args: string[] = []): Promise<Browser> {
  const browser = await chromium.launch({ executablePath, args });
  onTestFinished(() => browser.close());
  return browser;
}
