import { hint } from "../src/index.js";

addEventListener("message", async ({ data, ports: [reply] }) => reply.postMessage(await hint(data).catch((error) => error)));
