/** The game in progress and its round: every change to them, in order, and kept in the browser. */
import * as api from "./api.js";
import { recordGame, recordRound } from "./statistics.js";
import { progress } from "./store.js";

/** @import { Game } from "./api.js" */
/** @import { Play, Round } from "./store.js" */

/** @type {() => string} */
export const randomDeal = () => String(1 + Math.floor(Math.random() * 999_999));

/** @type {(moves: number[]) => number} the plays since the last draw */
export const runLength = (moves) => moves.length - 1 - moves.lastIndexOf(api.DRAW);

export class Session {
  /** @type {Play} */
  play;
  /** @type {Round | null} */
  round;
  #changed;
  #queue = Promise.resolve();

  /**
   * @param {Play} play
   * @param {Round | null} round
   * @param {(event: "deal" | "move" | "back") => void} changed
   */
  constructor(play, round, changed) {
    this.play = play;
    this.round = round;
    this.#changed = changed;
  }

  /**
   * @param {string} name
   * @param {string} rules
   * @returns {Promise<Play>}
   */
  static async deal(name, rules) {
    const game = await api.deal(name, rules), { par } = await api.par(game.deal, rules);
    return { deal: game.deal, history: [game], moves: [], seconds: 0, par, hole: null, scored: false, helped: false, watched: false };
  }

  /** @returns {Game} */
  get game() {
    return this.play.history[this.play.moves.length];
  }

  /** @returns {number} the index of the round's next hole, or -1 */
  get nextHole() {
    return this.round?.holes.findIndex((hole) => hole.score === null) ?? -1;
  }

  save() {
    progress.save({ play: this.play, round: this.round });
  }

  /** @type {(name: string, rules: string) => Promise<void>} */
  start(name, rules) {
    return this.#inTurn(async () => this.open(await Session.deal(name, rules)));
  }

  /** @type {(holes: number, rules: string) => Promise<void>} */
  startRound(holes, rules) {
    return this.#inTurn(async () => {
      const course = Array.from({ length: holes }, randomDeal).map(async (deal) => ({ deal, par: (await api.par(deal, rules)).par, score: null }));
      await this.#openHole({ rules, watched: false, holes: await Promise.all(course) }, 0);
    });
  }

  /** @returns {Promise<void>} */
  continueRound() {
    return this.#inTurn(async () => {
      if (this.round && this.nextHole >= 0 && this.play.hole !== this.nextHole) await this.#openHole(this.round, this.nextHole);
    });
  }

  /** @param {Play} play */
  open(play) {
    this.play = play;
    this.#announce("deal");
  }

  /**
   * @param {number} action
   * @param {(game: Game) => boolean} [wanted] asked when the move's turn comes
   * @returns {Promise<void>}
   */
  move(action, wanted = () => true) {
    return this.#inTurn(async () => {
      if (!wanted(this.game)) return;
      const next = await api.move(this.game, action);
      this.play.history.push(next);
      this.play.moves.push(action);
      if (next.over && !this.play.scored) this.#score();
      this.#announce("move");
    });
  }

  /**
   * @param {number} moves how many to keep, or if negative how many to take back
   * @returns {Promise<void>}
   */
  rewind(moves) {
    return this.#inTurn(async () => {
      const { play } = this;
      play.helped ||= play.moves.length > 0;
      play.moves = play.moves.slice(0, moves);
      play.history.length = play.moves.length + 1;
      if (moves === 0) play.seconds = 0;
      this.#announce("back");
    });
  }

  /**
   * Runs changes one at a time, so that quick clicks are neither lost nor applied to an old position.
   * @param {() => Promise<void>} change
   * @returns {Promise<void>}
   */
  #inTurn(change) {
    const done = this.#queue.then(change);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {"deal" | "move" | "back"} event */
  #announce(event) {
    this.save();
    this.#changed(event);
  }

  /** @type {(round: Round, hole: number) => Promise<void>} */
  async #openHole(round, hole) {
    const play = await Session.deal(round.holes[hole].deal, round.rules);
    this.round = round;
    this.open({ ...play, hole });
  }

  #score() {
    const { play, round } = this;
    play.scored = true;
    if (!play.watched) recordGame(play);
    if (!round || play.hole === null) return;
    round.holes[play.hole].score = this.game.cards;
    round.watched ||= play.watched;
    if (this.nextHole < 0 && !round.watched) recordRound(round);
  }
}
