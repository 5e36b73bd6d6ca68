type Host = { setImmediate?: (resume: () => void) => unknown };

/** A browser has no `setImmediate`. It would hold back a timer, by a second or more in a hidden tab. */
function byMessage(resume: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resume();
  };
  port2.postMessage(null);
}

/** Lets signals, timers and a page's events be handled in the middle of long work. */
export const pause = (): Promise<void> =>
  new Promise((resume) => ((globalThis as Host).setImmediate ?? byMessage)(resume));
