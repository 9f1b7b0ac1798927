/** What differs between browsers and Node: reading a file, compiling a module and starting a worker. */
import { failure } from "./errors.js";

/** @type {Record<string, URL>} Spelled out, so that bundlers find the files. */
const FILES = {
  "worker.js": new URL("../dist/worker.js", import.meta.url),
  "core.wasm": new URL("../dist/core.wasm", import.meta.url),
  "standard-value.safetensors": new URL("../dist/standard-value.safetensors", import.meta.url),
  "standard-scout.safetensors": new URL("../dist/standard-scout.safetensors", import.meta.url),
  "queens-value.safetensors": new URL("../dist/queens-value.safetensors", import.meta.url),
  "queens-scout.safetensors": new URL("../dist/queens-scout.safetensors", import.meta.url),
  "wrap-value.safetensors": new URL("../dist/wrap-value.safetensors", import.meta.url),
  "wrap-scout.safetensors": new URL("../dist/wrap-scout.safetensors", import.meta.url),
};

/** @type {typeof process.getBuiltinModule | undefined} Unlike an import, it is hidden from bundlers for the web. */
const builtin = globalThis.process?.getBuiltinModule;

/** @type {(address: string) => Promise<Response>} */
async function fetchFile(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response;
}

/** @type {(address: string, code: string, cause: unknown) => never} */
function cannotLoad(address, code, cause) {
  throw failure(code, `cannot load ${address.slice(0, 200)}: ${/** @type {Error} */ (cause).message}`, cause);
}

/**
 * @param {string} address a URL, which may be relative to the page, or in Node a path
 * @param {string} code of the error, if it cannot be loaded
 * @returns {Promise<BufferSource>}
 */
export async function download(address, code) {
  try {
    if (builtin && !/^(https?|data|blob):/i.test(address)) {
      return await builtin("node:fs/promises").readFile(address.startsWith("file:") ? new URL(address) : address);
    }
    return await (await fetchFile(address)).arrayBuffer();
  } catch (cause) {
    return cannotLoad(address, code, cause);
  }
}

/** @type {(name: string) => Promise<BufferSource>} */
export const readOwnFile = (name) => download(FILES[name].href, "internal");

/**
 * @param {typeof readOwnFile} read
 * @param {(source: Blob) => Promise<WebAssembly.Module>} compileInWorker
 * @returns {Promise<WebAssembly.Module>}
 */
export async function loadCore(read, compileInWorker) {
  const name = "core.wasm", { href } = FILES[name];
  /** @type {(cause: Error) => never} */
  const cannotCompile = (cause) => { throw failure("internal", `cannot compile ${name}: ${cause.message}`, cause); };
  if (builtin || read !== readOwnFile) return WebAssembly.compile(await read(name)).catch(cannotCompile);
  // A page would be blocked for over a frame if the core's bytes passed through its thread, even as a stream.
  const source = await fetchFile(href).then((response) => response.blob()).catch((cause) => cannotLoad(href, "internal", cause));
  return compileInWorker(source).catch(cannotCompile);
}

/**
 * @typedef {object} Running A worker.
 * @property {(message: object) => void} post
 * @property {(busy: boolean) => void} keepAlive An idle worker lets Node exit.
 * @property {() => void} stop
 *
 * @typedef {(replied: (reply: any) => void, failed: (error: {message?: string}) => void) => Running} Spawn
 */

/**
 * @param {typeof readOwnFile} read
 * @returns {Promise<Spawn>}
 */
export async function loadWorker(read) {
  const name = "worker.js";
  if (builtin) {
    const source = new TextDecoder().decode(await read(name));
    return (replied, failed) => {
      // The program's own flags, such as --input-type, are not meant for this script.
      const worker = new (builtin("node:worker_threads").Worker)(source, { eval: true, execArgv: [] }).on("message", replied).on("error", failed);
      return { post: (message) => worker.postMessage(message), keepAlive: (busy) => busy ? worker.ref() : worker.unref(), stop: () => worker.terminate() };
    };
  }
  // A worker's script must come from the page's origin. A copy does, but a Content-Security-Policy may forbid copies.
  const url = read === readOwnFile && FILES[name].origin === globalThis.origin ? FILES[name]
    : URL.createObjectURL(new Blob([await read(name)], { type: "text/javascript" }));
  return (replied, failed) => {
    const worker = new Worker(url, { name: "golfgym" });
    worker.onmessage = ({ data }) => replied(data);
    worker.onerror = (event) => (event.preventDefault(), failed(event));
    return { post: (message) => worker.postMessage(message), keepAlive() {}, stop: () => worker.terminate() };
  };
}
