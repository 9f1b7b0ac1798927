/** A queue of jobs for one worker, which starts when it is needed and is replaced when it is stopped. */

/** @import { Running, Spawn } from "./platform.js" */

/**
 * @typedef {{core: WebAssembly.Module, megabytes: number}} Program
 *
 * @typedef {object} Job
 * @property {string} [request] as JSON
 * @property {Blob} [source] of the core, to compile in place of a request
 * @property {BufferSource} [model] the user's own, to answer with
 * @property {[string, BufferSource][]} [shipped] the package's models to load first, by their files' names
 *
 * @typedef {{error?: string, code?: string, crashed?: true, badFile?: true, needs?: string, core?: WebAssembly.Module}} Reply An answer has fields of its own.
 */

export class Thread {
  #spawn;
  #program;
  /** @type {Running | undefined} */
  #worker;
  /** @type {BufferSource | undefined} The user's model that the worker holds. */
  #model;
  /** @type {Map<Job, (reply: Reply) => void>} In order. The worker has the first. */
  #jobs = new Map();
  #retired = false;

  /**
   * @param {Spawn} spawn
   * @param {Program} [program] which only requests need
   */
  constructor(spawn, program) {
    this.#spawn = spawn;
    this.#program = program;
  }

  /**
   * @param {Job} job
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  run(job, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => {
        const running = job === this.#first;
        this.#jobs.delete(job);
        reject(signal?.reason);
        if (!running) return;
        this.#stop(); // a worker hears no message while it computes
        queueMicrotask(() => this.#worker || this.#next()); // once the signal has reached its other jobs
      };
      signal?.addEventListener("abort", abort, { once: true });
      this.#jobs.set(job, (reply) => {
        signal?.removeEventListener("abort", abort);
        resolve(reply);
      });
      if (job === this.#first) this.#next();
    });
  }

  /** From now on, the worker stops whenever it has no job. */
  retire() {
    this.#retired = true;
    if (!this.#first) this.#stop();
  }

  get #first() {
    return this.#jobs.keys().next().value;
  }

  #next() {
    const job = this.#first;
    if (!job) return this.#retired ? this.#stop() : this.#worker?.keepAlive(false);
    try {
      const program = this.#worker ? undefined : this.#program;
      this.#worker ??= this.#start();
      this.#worker.keepAlive(true);
      this.#worker.post({ ...job, program, withOwn: Boolean(job.model), model: job.model === this.#model ? undefined : job.model });
    } catch (error) {
      this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @returns {Running} */
  #start() {
    /** @type {Running} */
    const worker = this.#spawn((reply) => worker === this.#worker && this.#finish(reply), (error) => worker === this.#worker && this.#fail(error));
    return worker;
  }

  /** @param {{message?: string}} error */
  #fail({ message = "its script, worker.js, did not load" }) {
    this.#finish({ crashed: true, code: "internal", error: `the worker failed: ${message}` });
  }

  /** @param {Reply} reply */
  #finish(reply) {
    const job = this.#first;
    if (job?.model) this.#model = reply.badFile ? undefined : job.model;
    if (reply.crashed) this.#stop();
    if (!job) return;
    this.#jobs.get(job)?.(reply);
    this.#jobs.delete(job);
    this.#next();
  }

  #stop() {
    this.#worker?.stop();
    this.#worker = this.#model = undefined;
  }
}

/**
 * Compiles the core in a worker of its own.
 * @type {(spawn: Spawn, source: Blob) => Promise<WebAssembly.Module>}
 */
export async function compile(spawn, source) {
  const thread = new Thread(spawn);
  thread.retire();
  const { core, error } = await thread.run({ source });
  if (!core) throw new Error(error);
  return core;
}
