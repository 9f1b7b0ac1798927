/**
 * The thread that runs the Go core. It answers each message with one reply.
 * It is a plain script that imports nothing, so it runs as it is wherever a bundler puts it.
 */
"use strict";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(megabytes: number) => void} start
 * @property {(size: number) => number} input
 * @property {() => number} output
 * @property {(withOwn: boolean) => number} request
 * @property {() => number} own
 * @property {() => number} load
 */

/** @import { Job, Program, Reply } from "./thread.js" */

const MAX_INPUT = 2 ** 20;
const encoder = new TextEncoder(), decoder = new TextDecoder();

/** @type {Exports} */
let core;
/** What the core wrote to standard error, which it does only as it crashes. */
let lastWords = "";

/** @returns {WebAssembly.ModuleImports} as much of WASI as Go's runtime needs: a clock, random bytes and standard error */
function system() {
  const OK = 0, BAD_FILE = 8, WALL_CLOCK = 0;
  const view = () => new DataView(core.memory.buffer);
  /** @type {(...addresses: number[]) => number} */
  const zero = (...addresses) => (addresses.forEach((at) => view().setUint32(at, 0, true)), OK);
  /** @type {Record<string, (...args: number[]) => number>} */
  const calls = {
    args_sizes_get: zero,
    environ_sizes_get: zero,
    sched_yield: () => OK,
    poll_oneoff: (_in, _out, _count, events) => zero(events),
    clock_time_get(clock, _precision, at) {
      view().setBigUint64(at, BigInt(Math.round(1e6 * (clock === WALL_CLOCK ? Date.now() : 1 + performance.now()))), true);
      return OK;
    },
    random_get: (at, size) => (crypto.getRandomValues(bytesAt(at, size)), OK),
    fd_write(_file, pieces, _count, written) {
      const size = view().getUint32(pieces + 4, true);
      lastWords += decoder.decode(bytesAt(view().getUint32(pieces, true), size));
      view().setUint32(written, size, true);
      return OK;
    },
    proc_exit(status) {
      throw new Error(`exit status ${status}`);
    },
  };
  // Addresses arrive as signed numbers.
  return new Proxy({}, { get: (_, name) => (/** @type {number[]} */ ...args) => calls[String(name)]?.(...args.map((n) => Number(n) >>> 0)) ?? BAD_FILE });
}

/** @param {Program} program */
function start(program) {
  core = /** @type {Exports} */ (/** @type {unknown} */ (new WebAssembly.Instance(program.core, { wasi_snapshot_preview1: system() }).exports));
  core._initialize();
  core.start(program.megabytes);
}

/** @type {(address: number, size: number) => Uint8Array<ArrayBuffer>} good until the next call of the core, which may replace the buffer */
const bytesAt = (address, size) => new Uint8Array(core.memory.buffer, address >>> 0, size);

/** @type {(size: number) => string} */
const read = (size) => decoder.decode(bytesAt(core.output(), size));

/** @param {...BufferSource} pieces of the core's next input */
function write(...pieces) {
  let at = core.input(pieces.reduce((size, piece) => size + piece.byteLength, 0));
  for (const piece of pieces) {
    bytesAt(at, piece.byteLength).set(ArrayBuffer.isView(piece) ? new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength) : new Uint8Array(piece));
    at += piece.byteLength;
  }
}

/** @type {(error: string) => Reply} */
const refuse = (error) => ({ badFile: true, code: "bad_request", error });

/**
 * @param {Job & {request: string, program?: Program, withOwn: boolean}} message It has `model` only if that is new to this thread.
 * @returns {Reply}
 */
function answer({ program, shipped = [], model, withOwn, request }) {
  if (program) start(program);
  for (const [name, file] of shipped) {
    write(encoder.encode(`${name}\n`), file);
    if (!core.load()) return refuse(`${name} is not the file that this package ships: give a model of your own to hint, as its option model`);
  }
  if (model) {
    write(model);
    const refusal = read(core.own());
    if (refusal) return refuse(`model: ${refusal}`);
  }
  write(encoder.encode(request.slice(0, MAX_INPUT + 1))); // enough for the core to refuse it
  return JSON.parse(read(core.request(withOwn)));
}

/** @type {(thrown: unknown) => Reply} */
function crash(thrown) {
  return /out of memory/i.test(`${lastWords} ${thrown}`)
    ? { crashed: true, code: "out_of_memory", error: "the device ran out of memory: ask for less with configure({ memory })" }
    : { crashed: true, code: "internal", error: `the core crashed: ${lastWords.split("\n")[0] || thrown}` };
}

/** @type {(source: Blob) => Promise<{core: WebAssembly.Module} | {error: string}>} */
const compile = (source) => source.arrayBuffer().then(WebAssembly.compile).then((core) => ({ core }), ({ message }) => ({ error: message }));

const port = /** @type {MessagePort} */ (/** @type {unknown} */ (globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ?? globalThis));
port.addEventListener("message", async ({ data }) => {
  try {
    port.postMessage(data.source ? await compile(data.source) : answer(data));
  } catch (thrown) {
    port.postMessage(crash(thrown));
  }
});
