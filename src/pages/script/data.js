// The games in the page, as games.rs and game.rs write them.

import { byId } from "./dom.js";

/** @typedef {"red" | "yellow"} Side */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {number} red An index into the engines.
 * @property {number} yellow
 * @property {number} opening How many of the moves came from the book.
 * @property {string} moves A digit for each column, and `s` for a steal.
 * @property {Side | "draw"} result
 * @property {string} ending
 * @property {number[]} [line] The winning cells.
 * @property {number} [other] The index of the pair's other game.
 * @property {Details} [details] Left out once the page is full.
 * @property {string} [log] The last exchange and standard error of the engine that forfeited.
 */

/**
 * @typedef {object} Details
 * @property {string} [cause] Of a forfeit.
 * @property {number[]} times Microseconds, for each move after the opening.
 * @property {(number | null)[][]} reports Score, mate, depth and nodes, likewise; or empty.
 * @property {Grades} [grades]
 */

/**
 * @typedef {object} Grades
 * @property {(number | null)[]} values From the end of the opening: the moves that red needs to
 *   win, negative if yellow wins, and null in a draw.
 * @property {Slip[]} mistakes
 * @property {number | null} deciding
 */

/**
 * @typedef {object} Slip
 * @property {number} number
 * @property {string} words
 * @property {number[]} held
 * @property {{words: string, moves: string, steps: string, cells: number[]} | null} why Its cause, and
 *   its line from its own turn on: the moves, a letter for what each does, and the winning cells.
 */

/** @typedef {{columns: number, rows: number, connect: number, steal: boolean}} Rules */

/** @type {{engines: string[], brief: string[], first: string | null, rules: Rules, games: Game[]}} */
export const data = JSON.parse(byId("data").textContent ?? "");

/**
 * @param {number} number A move's, from 1.
 * @returns {Side}
 */
export const sideOf = (number) => (number % 2 === 1 ? "red" : "yellow");

/**
 * @param {Game} game
 * @param {number} number
 */
export const mistakeAt = (game, number) => game.details?.grades?.mistakes.find((mistake) => mistake.number === number);

/**
 * Who wins with perfect play after so many moves, and in how many more of its own.
 * @param {Game} game
 * @param {number} plies
 * @returns {{winner: Side | "draw", moves: number} | undefined}
 */
export function valueAt(game, plies) {
  const value = game.details?.grades?.values[plies - game.opening];
  if (value === undefined) return undefined;
  if (value === null) return { winner: "draw", moves: 0 };
  if (value === 0) return { winner: sideOf(plies), moves: 0 };
  return { winner: value > 0 ? "red" : "yellow", moves: Math.abs(value) };
}
