/** The order of work on a model that several callers share. */

const ignore = (): void => undefined;

/** Runs work in the order that it is asked for. Reads may overlap each other; a write runs alone. */
export class ReadWriteQueue {
  private lastWrite = Promise.resolve();
  private everything = Promise.resolve();

  read<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.lastWrite.then(work);
    this.everything = Promise.allSettled([this.everything, result]).then(ignore);
    return result;
  }

  write<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.everything.then(work);
    this.everything = this.lastWrite = result.then(ignore, ignore);
    return result;
  }
}

/** A value that is made when it is first needed, and again after a failure or a `forget`. */
export class Lazy<Value> {
  /** The value, if it is made or being made. */
  current: Promise<Value> | undefined;

  constructor(private readonly make: () => Promise<Value>) {}

  get(): Promise<Value> {
    return (this.current ??= this.make().catch((error: unknown) => {
      this.forget();
      throw error;
    }));
  }

  forget(): void {
    this.current = undefined;
  }
}
