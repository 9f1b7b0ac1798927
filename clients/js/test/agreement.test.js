import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deal, hint, move } from "../src/index.js";
import { jsonLines, serve } from "./golfgym.js";

const ROUNDING = 1e-3;
const RULES = ["standard", "queens", "wrap", "standard+no-starter", "queens+must-play"];

const server = await serve();
after(server.stop);

/** Positions that offer a choice, from games under every kind of rules. */
async function positions(count, wanted) {
  const found = [];
  for (let n = 1; found.length < count; n++) {
    let game = await deal(`validation:${n}`, { rules: RULES[n % RULES.length] });
    for (let turn = n; !game.over; turn++) {
      if (game.legal.length > 1 && wanted(game)) found.push(game);
      game = await move(game, game.legal[turn % Math.max(game.legal.length - 1, 1)]);
    }
  }
  return found.slice(0, count);
}

async function agree(games, agent, objective) {
  const lines = games.map((game) => JSON.stringify(game)).join("\n"), flags = ["--agent", agent, "--objective", objective];
  const command = jsonLines(["hint", "--json", ...flags], lines);
  assert.equal(command.length, games.length);
  assert.deepEqual(jsonLines(["hint", "--stream", ...flags], lines), command);
  for (const [i, game] of games.entries()) {
    const want = command[i], got = await hint(game, { agent, objective });
    const response = await fetch(`${server.url}/v1/hint`, { method: "POST", body: JSON.stringify({ ...game, agent, objective }) });
    assert.deepEqual(await response.json(), want);
    assert.equal(got.exact, want.exact);
    want.values.forEach((value, a) => assert.ok(value === null ? got.values[a] === null : Math.abs(got.values[a] - value) < ROUNDING, `position ${i}`));
    assert.ok(Math.abs(want.values[got.action] - want.values[want.action]) < ROUNDING);
  }
}

test("the command, the stream, HTTP and WebAssembly agree on 1,000 positions with neural", async () => {
  await agree(await positions(1000, () => true), "neural", "cards");
});

test("and on 1,000 late ones with expert", async () => {
  await agree(await positions(1000, (game) => game.stock.length <= 6), "expert", "cards");
});

test("and on early ones, under both objectives", async () => {
  const games = await positions(5, (game) => game.stock.length === 15);
  await agree(games, "expert", "cards");
  await agree(games, "expert", "win");
});
