// The perfect line that shows why a move was a mistake.

import { drawBoard } from "./board.js";
import { mistakeAt, sideOf } from "./data.js";
import { byId, make, markCurrent, typed } from "./dom.js";

/** @import { Game, Slip } from "./data.js" */

/** @type {Record<string, string>} */
const STEPS = {
  ".": "",
  t: " threatens",
  b: " blocks",
  T: " blocks and threatens",
  d: " makes a double threat",
  u: " plays under a threat",
  f: " connects four",
};

/**
 * The mistake whose line to show after so many moves: this one, the deciding one, or the last.
 * @param {Game} game
 * @param {number} plies
 */
export function nearestSlip(game, plies) {
  const slips = game.details?.grades?.mistakes.filter((mistake) => mistake.why) ?? [];
  return slips.find((slip) => slip.number === plies) ?? slips.at(-1);
}

/** It takes over the board and the status while the reader steps through it. */
export class Line {
  /** @type {{moves: string, isOver: boolean} | undefined} What is on the board, while the line is. */
  position;
  /** How many of its moves are on the board; 0 while the board shows the game. */
  shown = 0;
  /** @type {{game: Game, slip: Slip} | undefined} */
  #of;
  /** @type {HTMLElement[]} */
  #buttons = [];

  /** @param {(plies: number) => void} go Returns to a move of the game. */
  constructor(go) {
    this.go = go;
  }

  /**
   * Offers the line of the move on the board, if that has one.
   * @param {Game} game
   * @param {number} plies
   */
  offer(game, plies) {
    const slip = mistakeAt(game, plies);
    const why = slip?.why;
    this.#of = slip && why ? { game, slip } : undefined;
    this.#buttons = [...(why?.moves ?? "")].map((digit, index) => {
      const button = make("button", "", make("i", `disc ${sideOf(plies + index)}`), ` ${digit}`);
      button.tabIndex = -1;
      button.onclick = () => this.show(index + 1);
      return button;
    });
    byId("line-moves").replaceChildren(...this.#buttons);
    byId("line-cause").textContent = why?.words ?? "";
    byId("line").hidden = !why;
    byId("to-line").hidden = !nearestSlip(game, plies);
    this.#mark(0);
  }

  /** @param {number} count Below 1, the board goes back to the game. */
  show(count) {
    const why = this.#of?.slip.why;
    if (!this.#of || !why) return;
    const { game, slip } = this.#of;
    if (count < 1) return this.go(slip.number);
    this.#mark(Math.min(count, why.moves.length));
    const start = slip.number - 1;
    const variation = { ...game, moves: game.moves.slice(0, start) + why.moves, line: why.cells, details: undefined };
    const number = start + this.shown;
    drawBoard(variation, number, (clicked) => (clicked > start ? this.show(clicked - start) : this.go(clicked)));
    this.position = { moves: variation.moves.slice(0, number), isOver: this.shown === why.moves.length };
    typed("move-list", HTMLInputElement).value = this.position.moves;
    const isMissed = why.moves.length % 2 === 1;
    const title = isMissed ? `The win that move ${slip.number} missed` : `How move ${slip.number} is punished`;
    const does = this.shown === 1 && !isMissed ? " is the mistake" : STEPS[why.steps[this.shown - 1]];
    byId("status").textContent =
      `${title}, step ${this.shown} of ${why.moves.length}: ${sideOf(number)} in column ${why.moves[this.shown - 1]}${does}.`;
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  /** @param {number} count */
  #mark(count) {
    this.shown = count;
    this.position = undefined;
    markCurrent(this.#buttons, count - 1);
    byId("board").classList.toggle("variation", count > 0);
    byId("to-line").textContent = count > 0 ? "Back to the game" : "Step through why";
  }
}
