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

  /**
   * @param {(game: Game) => void} choose Called with a game that is clicked.
   * @param {() => void} onFilter Called after the reader has changed a filter.
   */
  constructor(choose, onFilter) {
    this.choose = choose;
    const [engine, against, , ending] = this.#selects;
    for (const select of [engine, against]) {
      select.append(...data.brief.map((name, index) => new Option(name, String(index + 1))));
    }
    const endings = Object.keys(ENDINGS).filter((key) => data.games.some((game) => game.ending === key));
    if (endings.some((key) => key in FORFEITS)) ending.append(new Option("Any forfeit", "forfeit"));
    ending.append(...endings.map((key) => new Option(capitalised(ENDINGS[key]), key)));
    byId("filters").onchange = () => {
      this.#filter();
      onFilter();
    };
    byId("more").onclick = () => this.#extend(this.#rows.length + BATCH);
  }

  /** Those that are set. */
  get filters() {
    return new URLSearchParams(this.#selects.filter((select) => select.value).map((select) => [select.id, select.value]));
  }

  /** @param {URLSearchParams} filters Those that it lacks are cleared. */
  show(filters) {
    const before = String(this.filters);
    for (const select of this.#selects) {
      select.value = filters.get(select.id) ?? "";
      select.selectedIndex = Math.max(select.selectedIndex, 0);
    }
    if (this.#rows.length === 0 || String(this.filters) !== before) this.#filter();
  }

  /** @param {Game | undefined} game The one in the replay. */
  mark(game) {
    byId("found").textContent = this.games.length > 0 ? counted(this.games.length, "game") : "No game in this page fits.";
    const index = game ? this.games.indexOf(game) : -1;
    const stop = game ? Math.max(0, Math.floor(this.#place(game))) : 0;
    this.#extend(stop + 1);
    markCurrent(this.#rows, index, byId("list-frame"));
    // The whole list is one stop for Tab.
    this.#rows.forEach((row, at) => (row.tabIndex = at === stop ? 0 : -1));
    if (document.activeElement?.matches(".game")) this.#rows[stop].focus({ preventScroll: true });
  }

  /**
   * The game before or after `game`, or the one at that end of the list.
   * @param {Game} game
   * @param {number} offset -1 or 1.
   * @returns {Game | undefined}
   */
  beside(game, offset) {
    const index = (offset < 0 ? Math.ceil : Math.floor)(this.#place(game)) + offset;
    return this.games[Math.max(0, Math.min(index, this.games.length - 1))];
  }

  /**
   * A game that the filters leave out stands where its pair's other game does, or else between two rows.
   * @param {Game} game
   */
  #place(game) {
    const listed = [game, data.games[game.other ?? -1]].map((it) => this.games.indexOf(it)).find((index) => index >= 0);
    if (listed !== undefined) return listed;
    const earlier = new Set(data.games.slice(0, data.games.indexOf(game)));
    return this.games.filter((it) => earlier.has(it)).length - 0.5;
  }

  #filter() {
    const [engine, , result] = this.#selects;
    for (const option of result.options) {
      option.disabled = !engine.value && ["won", "lost"].includes(option.value);
      if (option.disabled && option.selected) result.value = "";
    }
    const values = this.#selects.map((select) => select.value);
    this.games = data.games.filter((game) => passes(game, values));
    this.#rows = [];
    byId("list").replaceChildren();
    this.#extend(BATCH);
  }

  /** @param {number} length */
  #extend(length) {
    for (const game of this.games.slice(this.#rows.length, length)) {
      const row = gameRow(game);
      row.tabIndex = -1;
      row.onclick = () => this.choose(game);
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
    const name = make("span", "name", data.brief[game[side]]);
    name.title = data.engines[game[side]];
    return make("span", game.result === side ? "player winner" : "player", make("i", `disc ${side}`), name, make("span", "", points));
  };
  const isForfeit = game.ending in FORFEITS;
  const ending = make("small", isForfeit ? "ending forfeit" : "ending", isForfeit ? FORFEITS[game.ending] : counted(game.moves.length, "move"));
  return make("button", "game", make("small", "id", game.id), player("red"), player("yellow"), ending);
}
