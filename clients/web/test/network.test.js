/** A server that fails, hangs or is out of reach. The browser's requests are answered in its place. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, message, profile, QUICK, quickWin, server, stored, visit, waste } from "./visit.js";

const badGateway = (route) => route.fulfill({ status: 502, contentType: "text/html", body: "<html><h1>502 Bad Gateway</h1></html>" });

/** Handles the next such request only. The route stays in place, so that its removal cannot race with the answer. */
function once(page, url, handle) {
  let used = false;
  return page.route(url, (route) => {
    if (used) return route.fallback();
    used = true;
    return handle(route);
  });
}

test("a failed first request can be tried again, and the link is not lost", async (t) => {
  const page = await (await profile(t)).newPage();
  await once(page, "**/v1/agents?", (route) => route.abort());
  await page.goto(`${server.url}/?deal=pysol:3&rules=wrap`);
  await message(page, "The server cannot be reached");
  assert.deepEqual(await page.getByRole("button").allTextContents(), ["Try again"]);
  await once(page, "**/v1/par?*", badGateway);
  await button(page, "Try again").click();
  await message(page, "The server is out of service");
  await button(page, "Try again").click();
  await page.getByText("Deal pysol:3 · Wrap").waitFor();
});

test("a hint, a move and a review that fail say why in a player's words, and can be tried again", async (t) => {
  const page = await visit(t, `?deal=${QUICK}`), line = quickWin();
  for (const [answer, text] of [
    [{ status: 504, json: { code: "timeout", error: "the work took longer than --timeout" } }, "That took too long to work out."],
    [{ status: 503, json: { message: "no healthy upstream" } }, "The server is out of service at the moment."],
    [{ status: 400, json: { code: "out_of_memory", error: "raise --memory" } }, "There is too little memory to work that out."],
    [{ status: 200, contentType: "text/html", body: "<h1>Sign in to this network</h1>" }, "The server is out of service at the moment."],
  ]) {
    await once(page, "**/v1/hint", (route) => route.fulfill(answer));
    await page.keyboard.press("h");
    await message(page, new RegExp(`^${text} Nothing is lost.$`));
  }
  await button(page, "Try again").click();
  await button(page, "best move").waitFor();

  await once(page, "**/v1/move", badGateway);
  await page.keyboard.press(line[0]);
  await button(page, "Try again").click();
  await page.keyboard.type(`${line.slice(1)} `);
  await once(page, "**/v1/review", badGateway);
  await button(page, "Review").click();
  await page.getByRole("dialog").getByText("The server is out of service").waitFor();
  await Promise.all([page.waitForRequest("**/v1/review"), button(page, "Try again").click()]);
});

test("a move that hangs is given up, along with the keys typed after it", async (t) => {
  const page = await visit(t, "?deal=pysol:3");
  await page.clock.install();
  const held = Promise.withResolvers(); // a request that is given up before its route runs would leave the next one to hang
  await once(page, "**/v1/move", held.resolve);
  await Promise.all([held.promise, page.keyboard.type("7dd")]);
  await page.clock.fastForward(2000);
  await message(page, "Waiting for an answer");
  await page.clock.fastForward(10_000);
  await message(page, "The server did not answer in time");
  await button(page, "Try again").click();
  await waste(page, "2 of spades");
  assert.deepEqual((await stored(page, "progress")).play.moves, [6]);
});
