/** Loads the package's files as requests need them, and gives each request to a thread. */
import { failure } from "./errors.js";
import { download, loadCore, loadWorker } from "./platform.js";
import { compile, Thread } from "./thread.js";

/** @import { Settings } from "./index.js" */

/**
 * Each kind of work has a thread, so that it never waits for a slower kind. All exact solves are of
 * one kind, since they share a memory budget and its tables.
 * @type {(op: string, agent: unknown) => string}
 */
function kindOf(op, agent) {
  if (op === "review" || (op === "hint" && String(agent || "expert").toLowerCase() === "expert")) return "solve";
  return ["hint", "par", "winnable"].includes(op) ? "estimate" : "play";
}

/**
 * Stops waiting when the signal aborts. The load goes on, for whoever asks next.
 * @template T
 * @param {Promise<T>} load
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
function until(load, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    load.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export class Service {
  settings;
  /** @type {Map<string, Promise<any>>} */
  #loads = new Map();
  /** @type {Thread[]} */
  #threads = [];
  #retired = false;

  /** @param {Required<Settings>} settings */
  constructor(settings) {
    this.settings = settings;
  }

  /**
   * @param {string} op
   * @param {object} [fields]
   * @param {{model?: URL | string | BufferSource, signal?: AbortSignal}} [options]
   * @returns {Promise<any>} the answer, whose shape depends on the op
   */
  async ask(op, fields = {}, { model, signal } = {}) {
    signal?.throwIfAborted();
    const request = JSON.stringify({ ...fields, op });
    const address = typeof model === "string" || model instanceof URL ? String(model) : undefined;
    const [thread, own] = await until(Promise.all([
      this.#thread(kindOf(op, /** @type {{agent?: unknown}} */ (fields)?.agent)),
      address ? this.#once(`model ${address}`, () => download(address, "bad_request")) : /** @type {BufferSource | undefined} */ (model),
    ]), signal);
    let reply = await thread.run({ request, model: own }, signal);
    const { needs } = reply;
    if (needs) reply = await thread.run({ request, shipped: await until(this.#shipped(needs), signal) }, signal);
    if (!reply.error) return reply;
    if (reply.badFile) this.#loads.delete(needs ? `rules ${needs}` : `model ${address}`); // so that a corrected one is read
    throw failure(String(reply.code), reply.error);
  }

  /** Lets the calls under way finish, and then frees the workers. */
  retire() {
    this.#retired = true;
    for (const thread of this.#threads) thread.retire();
  }

  /** @type {(kind: string) => Promise<Thread>} */
  #thread(kind) {
    const { read, memory } = this.settings;
    return this.#once(`thread ${kind}`, async () => {
      const [core, spawn] = await this.#once("program", () => {
        const script = loadWorker(read);
        return Promise.all([loadCore(read, async (source) => compile(await script, source)), script]);
      });
      const thread = new Thread(spawn, { core, megabytes: memory });
      if (this.#retired) thread.retire();
      this.#threads.push(thread);
      return thread;
    });
  }

  /** @type {(rules: string) => Promise<[string, BufferSource][]>} */
  #shipped(rules) {
    const names = [`${rules}-scout.safetensors`, `${rules}-value.safetensors`];
    return this.#once(`rules ${rules}`, () => Promise.all(names.map(async (name) => [name, await this.settings.read(name)])));
  }

  /**
   * Shares one load among its callers, and forgets one that failed so that the next call tries again.
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} load
   * @returns {Promise<T>}
   */
  #once(name, load) {
    const loading = this.#loads.get(name) ?? load().catch((error) => {
      this.#loads.delete(name);
      throw error;
    });
    this.#loads.set(name, loading);
    return loading;
  }
}
