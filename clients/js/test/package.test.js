import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { configure, deal, DRAW, hint, move, par, review, winnable } from "../src/index.js";
import { serveFolder } from "./folder.js";
import { jsonLines } from "./golfgym.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const midgame = {
  waste: "6D", stock: ["4S", "9D", "KH", "2C", "7H"],
  columns: [[], ["8C", "7S"], ["QD", "3H", "5C"], [], ["JS", "TC", "8H"], ["4D", "7D"], []],
};

test("deals are PySolFC's, and the daily one is today's in UTC", async () => {
  const game = await deal("pysol:3");
  assert.deepEqual([game.waste, game.columns[0], game.legal, game.cards], ["3C", ["KC", "4D", "9C", "KS", "AC"], [6, DRAW], 35]);
  const today = () => `daily:${new Date().toISOString().slice(0, 10)}`;
  const before = today(), daily = await deal();
  assert.ok([before, today()].includes(daily.deal));
  assert.equal((await deal(17)).deal, "17");
});

test("expert's values are the reference's", async () => {
  const { values, exact } = await hint(midgame);
  assert.deepEqual(values.map((value) => value?.toFixed(2)), [null, 0.5, 1.83, null, null, 0.5, null, 2].map((value) => value?.toFixed(2)));
  assert.ok(exact);
});

test("winnable says that it sees the stock, and its line reaches its score", async () => {
  for (const [rules, cards] of [["standard", 1], ["wrap", 0]]) {
    let game = await deal("pysol:3", { rules });
    const { moves, ...verdict } = await winnable(game);
    assert.deepEqual(verdict, { sees_stock: true, winnable: cards === 0, cards });
    for (const action of moves) game = await move(game, action);
    assert.deepEqual([game.over, game.cards, (await hint(game)).action], [true, cards, null]);
  }
});

test("a stock known only by its size gives the same hint, and no verdict", async () => {
  const game = await move(await deal("pysol:3"), DRAW), hidden = { ...game, stock: 15, played: ["3C"] };
  assert.deepEqual(await hint(hidden, { agent: "neural" }), await hint(game, { agent: "neural" }));
  await assert.rejects(winnable(hidden), /stock's order/);
  await assert.rejects(move(hidden, DRAW), /stock's order/);
});

test("bad input names its cause, and the core goes on", async () => {
  await assert.rejects(hint({ ...midgame, waste: "7S" }), /7S appears twice/);
  await assert.rejects(hint(midgame, { agent: "seer" }), /not enabled/);
  await assert.rejects(hint({ ...midgame, note: "x".repeat(2 ** 20) }), /1 MB/);
  await assert.rejects(hint(undefined), /"columns"/);
  await assert.rejects(move(midgame, 4), /does not play/);
  await assert.rejects(deal("board.txt"), /unknown deal/);
  await assert.rejects(deal(1, { rules: "poker" }), /unknown rule set/);
  assert.equal((await move(midgame, 1)).waste, "7S");
});

test("over its memory cap, expert gives estimates and says so, for wins too", async () => {
  const large = await deal("pysol:3", { rules: "wrap" });
  large.stock.length = 5;
  configure({ memory: 1 });
  for (const objective of ["cards", "win"]) {
    const estimated = await hint(large, { objective });
    assert.deepEqual([estimated.agent, estimated.objective, estimated.exact], ["expert", objective, false]);
    assert.match(estimated.reason, /too little memory/);
  }
  assert.equal((await hint(midgame)).exact, true);
  configure({ memory: 256 });
  assert.equal((await hint(large)).exact, true);
  assert.equal((await hint(large, { agent: "neural", objective: "win" })).objective, "win");
});

test("an option that would have no effect is refused", async () => {
  await assert.rejects(hint(midgame, { model: 7 }), /must be the URL or the bytes/);
  await assert.rejects(hint(midgame, { agent: "neural:kind=policy" }), /not enabled/);
  await assert.rejects(hint(midgame, { objetive: "win" }), /"objetive": choose agent, objective, seed/);
  await assert.rejects(hint(midgame, "neural"), /must be an object/);
  await assert.rejects(deal(1, { rule: "wrap" }), /"rule": choose rules/);
  assert.throws(() => configure({ model: "mine.safetensors" }), /unknown option "model"/);
  assert.throws(() => configure({ read: "/assets" }), /must be a function/);
});

test("a network that the package has never seen gives the program's hints", async () => {
  for (const [kind, rules] of [["value", "standard"], ["policy", "wrap"]]) {
    const path = join(root, `../../models/testdata/v2-${kind}-odd.safetensors`), model = readFileSync(path);
    const games = await Promise.all(Array.from({ length: 20 }, (_, i) => deal(i + 1, { rules })));
    const wanted = jsonLines(["hint", "--stream", "--rules", rules, "--agent", `neural:model=${path}`], games.map((game) => JSON.stringify(game)).join("\n"));
    for (const [i, game] of games.entries()) {
      const { action, values } = await hint(game, { agent: "neural", model });
      assert.equal(action, wanted[i].action);
      if (kind === "value") assert.ok(Math.abs(values[action] - wanted[i].values[action]) < 2e-3);
    }
    await assert.rejects(hint({ ...midgame, rules: "queens" }, { model }), /trained for/);
  }
  await assert.rejects(hint(midgame, { model: new Uint8Array(9) }), /not a safetensors file/);
});

test("a model that is not the package's own is refused, and never paired with its scout", async () => {
  for (const other of ["testdata/v1-value-graph", "shipped/weights/standard-policy", "shipped/weights/wrap-value"]) {
    configure({ read: (name) => readFile(name === "standard-value.safetensors" ? join(root, `../../models/${other}.safetensors`) : join(root, "dist", name)) });
    await assert.rejects(hint(midgame, { agent: "neural" }), /standard-value.safetensors is not the file that this package ships/);
  }
});

test("only the model of the rules in play is loaded, and a failed load is tried again", async () => {
  const names = [];
  let offline = true;
  configure({ read: async (name) => {
    if (offline) throw new Error("offline");
    names.push(name);
    return readFile(join(root, "dist", name));
  } });
  await assert.rejects(deal(1), /offline/);
  offline = false;
  await Promise.all([1, 2].map(async (n) => hint(await deal(n, { rules: "wrap" }), { agent: "neural" })));
  assert.deepEqual(names, ["worker.js", "core.wasm", "wrap-scout.safetensors", "wrap-value.safetensors"]);
  assert.ok(names.reduce((size, name) => size + gzipSync(readFileSync(join(root, "dist", name))).length, 0) < 2e6);
});

test("a model may be named by a URL or a path, and one that is missing is named in the error", async (t) => {
  const folder = join(root, "../../models/testdata"), name = "v2-value-odd.safetensors", site = await serveFolder(folder);
  t.after(site.stop);
  const game = await deal(3), advise = (model) => hint(game, { agent: "neural", model });
  const wanted = await advise(readFileSync(join(folder, name)));
  assert.notDeepEqual(wanted.values, (await advise(undefined)).values);
  for (const model of [site.url + name, new URL(name, site.url), join(folder, name), pathToFileURL(join(folder, name))]) assert.deepEqual(await advise(model), wanted);
  assert.deepEqual(site.sent.map(({ path }) => path), [name]);
  await assert.rejects(advise(`${site.url}gone`), { code: "bad_request", message: /cannot load .*gone: status 404/ });
});

test("work sets the effort of expert", async () => {
  const game = { ...await deal("pysol:3"), stock: midgame.stock.map((card) => card[0]) };
  assert.deepEqual([(await hint(game, { work: 0.01 })).exact, (await hint(game)).exact], [false, true]);
  for (const work of [0, -1, NaN, "5", 1e9]) await assert.rejects(hint(game, { work }), { code: "bad_request", message: /work/ });
  await assert.rejects(hint(game, { agent: "neural", work: 1 }), /not of neural/);
  assert.equal((await review({ deal: "pysol:3", moves: [6] }, { work: 0.01 })).exact, false);
});

test("a signal cancels every slow call, and nothing quick waits behind one", async () => {
  const game = await deal("pysol:3", { rules: "wrap" }), controller = new AbortController(), { signal } = controller;
  await hint(midgame);
  let settled = false;
  const slow = [review({ deal: "pysol:3", rules: "wrap", moves: [] }, { signal }), hint(game, { work: 1e6, signal })];
  const outcomes = Promise.allSettled(slow).finally(() => settled = true), queued = hint(midgame);
  await Promise.all([deal(1), move(game, DRAW), par(1), hint(game, { agent: "neural" })]);
  assert.equal(settled, false);
  controller.abort();
  assert.deepEqual((await outcomes).map(({ reason }) => reason.name), ["AbortError", "AbortError"]);
  assert.equal((await queued).exact, true);
  for (const call of [par(1, { signal }), winnable(game, { signal }), hint(game, { signal })].map((call) => call.catch(({ name }) => name))) assert.equal(await call, "AbortError");
  await assert.rejects(hint(game, { signal: controller }), /must be an AbortSignal/);
});

test("calls under way outlive a change of the settings", async () => {
  const advice = hint(midgame);
  configure({ memory: 256 });
  assert.equal((await advice).exact, true);
});

test("a core that runs out of memory says so, and the next call works", () => {
  const program = `import { deal, hint } from ${JSON.stringify(import.meta.resolve("../src/index.js"))};
    const game = await deal("pysol:3", { rules: "wrap" });
    console.log(await hint({ ...game, stock: game.stock.slice(0, 9) }, { work: 1e6 }).catch(({ code }) => code), (await hint(${JSON.stringify(midgame)})).exact);`;
  assert.equal(execFileSync(process.execPath, ["--wasm-max-mem-pages=400", "--input-type=module", "-e", program], { encoding: "utf8" }), "out_of_memory true\n");
});
