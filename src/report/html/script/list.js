// The list of games and its filters.

import { data } from "./data.js";
import { byId, make, markCurrent, typed } from "./dom.js";
import { ENDINGS, FORFEITS, capitalised, counted } from "./words.js";

/** @import { Game, Side } from "./data.js" */

/** Rows are made this many at a time, so that a long list opens at once. */
const BATCH = 100;

export const FILTERS = ["engine", "against", "result", "ending"];

export class GameList {
  /** Those that pass the filters. */
  games = data.games;
  /** @type {HTMLElement[]} */
  #rows = [];
  #selects = FILTERS.map((id) => typed(id, HTMLSelectElement));

  /** @param {(game: Game, isClicked: boolean) => void} choose */
  constructor(choose) {
    this.choose = choose;
    const [engine, against, , ending] = this.#selects;
    for (const select of [engine, against]) {
      select.append(...data.engines.map((name, index) => new Option(name, String(index + 1))));
    }
    const endings = Object.keys(ENDINGS).filter((key) => data.games.some((game) => game.ending === key));
    if (endings.some((key) => key in FORFEITS)) ending.append(new Option("Any forfeit", "forfeit"));
    ending.append(...endings.map((key) => new Option(capitalised(ENDINGS[key]), key)));
    byId("filters").onchange = () => this.#filter();
    byId("more").onclick = () => this.#extend(this.#rows.length + BATCH);
  }

  /** @param {URLSearchParams} filters Those that it lacks are cleared. */
  show(filters) {
    for (const select of this.#selects) {
      select.value = filters.get(select.id) ?? "";
      select.selectedIndex = Math.max(select.selectedIndex, 0);
    }
    this.#filter();
  }

  /** @param {Game} game */
  mark(game) {
    const index = this.games.indexOf(game);
    this.#extend(index + 1);
    markCurrent(this.#rows, index, byId("list-frame"));
  }

  #filter() {
    const [engine, , result] = this.#selects;
    for (const option of result.options) {
      option.disabled = !engine.value && ["won", "lost"].includes(option.value);
      if (option.disabled && option.selected) result.value = "";
    }
    const values = this.#selects.map((select) => select.value);
    this.games = data.games.filter((game) => passes(game, values));
    byId("found").textContent = this.games.length > 0 ? counted(this.games.length, "game") : "No game in this page fits.";
    this.#rows = [];
    byId("list").replaceChildren();
    this.#extend(BATCH);
    if (this.games.length > 0) this.choose(this.games[0], false);
  }

  /** @param {number} length */
  #extend(length) {
    for (const game of this.games.slice(this.#rows.length, length)) {
      const row = gameRow(game);
      row.onclick = () => this.choose(game, true);
      this.#rows.push(byId("list").appendChild(row));
    }
    byId("more").hidden = this.#rows.length === this.games.length;
  }
}

/**
 * @param {Game} game
 * @param {string[]} filters Engines are given by rank.
 */
function passes(game, [engine, against, result, ending]) {
  /** @type {(rank: string, side: Side) => boolean} */
  const plays = (rank, side) => !rank || game[side] + 1 === Number(rank);
  /** @type {(own: Side, other: Side) => boolean} */
  const fitsAs = (own, other) => {
    const wanted = { won: own, lost: other }[result] ?? result;
    return plays(engine, own) && plays(against, other) && (!wanted || wanted === game.result);
  };
  const endsSo = !ending || ending === game.ending || (ending === "forfeit" && game.ending in FORFEITS);
  return endsSo && (fitsAs("red", "yellow") || fitsAs("yellow", "red"));
}

/** @param {Game} game */
function gameRow(game) {
  /** @param {Side} side */
  const player = (side) => {
    const points = game.result === "draw" ? "½" : String(Number(game.result === side));
    const name = make("span", "name", data.engines[game[side]]);
    return make("span", game.result === side ? "player winner" : "player", make("i", `disc ${side}`), name, make("span", "", points));
  };
  const isForfeit = game.ending in FORFEITS;
  const ending = make("small", isForfeit ? "ending forfeit" : "ending", isForfeit ? FORFEITS[game.ending] : counted(game.moves.length, "move"));
  return make("button", "game", make("small", "id", game.id), player("red"), player("yellow"), ending);
}
