import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { jsonLines, launchBrowser, serve } from "./golfgym.js";

const server = await serve("--agent", "neural", "--agent", "greedy");
const browser = await launchBrowser();
after(() => browser.close().then(server.stop));

/** Opens the page in a fresh profile. Any error in it fails the test. */
async function visit(t, query = "", { saved = {}, ...options } = {}) {
  const localStorage = Object.entries(saved).map(([name, value]) => ({ name, value: JSON.stringify(value) }));
  const context = await browser.newContext({ reducedMotion: "reduce", storageState: { cookies: [], origins: [{ origin: server.url, localStorage }] }, ...options });
  const page = await context.newPage(), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(`${server.url}/${query}`);
  await page.getByRole("img", { name: "Waste:" }).waitFor();
  return page;
}

const button = (page, name) => page.getByRole("button", { name });
const waste = (page, card) => page.getByRole("img", { name: `Waste: ${card}` }).waitFor();
const stored = (page, key) => page.evaluate((name) => JSON.parse(localStorage.getItem(name)), `golfgym.${key}`);
const keys = (moves) => moves.map((action) => "1234567d"[action]).join("");
const bestLine = (deal, rules) => jsonLines(["solve", "--peek", "--json", "--deals", deal, "--rules", rules])[0];

test("a first visit deals the daily game", async (t) => {
  const page = await visit(t);
  assert.match(await page.locator("#deal-name").textContent(), /^Daily \d{4}-\d\d-\d\d · Standard$/);
  assert.match(await page.locator("#par").textContent(), /^\d+$/);
});

test("the mouse plays, is told why not, undoes and replays, and a reload keeps the game", async (t) => {
  const page = await visit(t, "?deal=pysol:3");
  await button(page, "Column 1:").click({ force: true });
  await page.getByText("The ace of clubs does not play on the 3 of clubs.").waitFor();
  await button(page, "Column 7: 2 of spades, plays").click();
  await button(page, "Draw:").click();
  await waste(page, "9 of hearts");
  await page.reload();
  await waste(page, "9 of hearts");
  await button(page, "Undo").click();
  await waste(page, "2 of spades");
  await button(page, "Replay").click();
  await waste(page, "3 of clubs");
});

test("the keyboard alone plays, and a hint shows each move's value", async (t) => {
  const page = await visit(t, "?deal=pysol:3");
  await page.keyboard.press("h");
  await button(page, /best move, [\d.]+ cards left on average/).waitFor();
  assert.equal(await page.locator(".value:visible").count(), 2);
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await waste(page, "2 of spades");
  assert.equal(await page.locator(".value:visible").count(), 0);
});

test("on a phone, upright or on its side, every pile and tool is in reach of a finger", async (t) => {
  for (const [width, height] of [[320, 568], [390, 760], [844, 340]]) {
    const page = await visit(t, "?deal=pysol:3", { viewport: { width, height }, hasTouch: true, isMobile: true });
    for (const each of await page.locator("button:visible").all()) {
      const box = await each.boundingBox();
      assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height && box.width >= 36, JSON.stringify(box));
    }
    await button(page, "Column 7:").tap();
    await waste(page, "2 of spades");
  }
});

test("the timer runs from the first move, and pausing stops it and hides the cards", async (t) => {
  const page = await visit(t, "?deal=pysol:3");
  await page.clock.install();
  await page.reload();
  await waste(page, "3 of clubs");
  await page.keyboard.press("7");
  await waste(page, "2 of spades");
  await page.clock.runFor(60_000);
  await button(page, "Pause").click();
  await page.clock.runFor(120_000);
  assert.match(await page.getByRole("timer").textContent(), /^1:/);
  assert.equal(await page.locator(".card:visible").count(), 0);
  await button(page, "Resume").click();
  await page.clock.runFor(60_000);
  assert.match(await page.getByRole("timer").textContent(), /^2:/);
});

test("a win is counted once, and its review leads back to a mistake", async (t) => {
  const page = await visit(t, "?deal=pysol:3&rules=wrap"), { moves } = bestLine("pysol:3", "wrap");
  await page.keyboard.type(keys(moves));
  await page.getByRole("heading", { name: "Cleared!" }).waitFor();
  await button(page, "Replay deal").click();
  await waste(page, "3 of clubs");
  await page.keyboard.type(keys(moves));
  await button(page, "Review").click();
  await button(page, /^Move \d+/).first().click({ timeout: 60_000 });
  await page.locator("#hint:enabled").waitFor();
  const { scores, unhelpedWins } = (await stored(page, "statistics")).games.wrap;
  assert.deepEqual([scores[0], unhelpedWins], [1, 1]);
});

test("a round of nine holes fills its scorecard", async (t) => {
  const page = await visit(t, "", { viewport: { width: 390, height: 760 } });
  await button(page, "New").click();
  await page.getByText("Queens", { exact: true }).click();
  await button(page, "9 holes").click();
  let total = 0;
  for (let hole = 1; hole <= 9; hole++) {
    await page.getByText(`Hole ${hole} of 9 · Queens`).waitFor();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    const { cards, moves } = bestLine((await stored(page, "progress")).play.deal, "queens");
    total += cards;
    await page.keyboard.type(keys(moves));
    await page.getByRole("heading", { name: `${hole < 9 ? `After ${hole} of 9` : "Final score"}: ${total} (` }).waitFor();
    await button(page, hole < 9 ? "Next hole" : "New deal").click();
  }
  const [{ score, par }] = (await stored(page, "statistics")).rounds;
  assert.ok(score === total && par >= total);
});

test("an agent plays until it is stopped", async (t) => {
  const page = await visit(t, "?deal=pysol:3");
  await button(page, "Watch").click();
  await button(page, "Draw: 14 in stock").waitFor();
  await button(page, "Watch").click();
  await page.locator('#watch[aria-pressed="false"]').waitFor();
  assert.ok((await stored(page, "progress")).play.watched);
});

test("fullscreen comes and goes", async (t) => {
  const page = await visit(t);
  for (const on of [true, false]) {
    await button(page, "Fullscreen").click();
    await page.getByRole("heading", { name: "Golf Solitaire" }).waitFor({ state: on ? "hidden" : "visible" });
    assert.equal(await page.evaluate(() => document.fullscreenElement !== null), on);
  }
});

test("a bad deal's name is shown as text", async (t) => {
  const page = await visit(t, `?deal=${encodeURIComponent("<b>x</b>")}`);
  assert.match(await page.getByRole("status").textContent(), /unknown deal "<b>x<\/b>"/);
});

test("what version 1 stored still opens", async (t) => {
  const page = await visit(t, "", { saved: JSON.parse(readFileSync(new URL("testdata/storage-v1.json", import.meta.url))) });
  await page.getByText("Hole 2 of 9 · Queens").waitFor();
  await button(page, "Undo").click();
  await button(page, "Statistics").click();
  assert.match(await page.locator("#stats").textContent(), /QueensPlayed2Won1Average2\.0/);
});

test("what a later version stored is left alone", async (t) => {
  const later = { version: 2, anything: true };
  const page = await visit(t, "?deal=pysol:3", { saved: { "golfgym.statistics": later } });
  await page.keyboard.type(keys(bestLine("pysol:3", "standard").moves));
  await page.getByRole("dialog").waitFor();
  assert.deepEqual(await stored(page, "statistics"), later);
});
