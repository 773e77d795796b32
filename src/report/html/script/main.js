// Joins the list to the replay, and both to the keyboard and the address.

import { data } from "./data.js";
import { byId } from "./dom.js";
import { FILTERS, GameList } from "./list.js";
import { Replay } from "./replay.js";

/**
 * Follows an address such as `#game=7&move=12` or `#engine=1&against=2`.
 * @param {GameList} list
 * @param {Replay} replay
 */
function follow(list, replay) {
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get("game");
  if (id !== null) {
    const game = data.games.find((game) => game.id === id);
    const plies = Number.parseInt(address.get("move") ?? "");
    if (game) replay.open(game, Number.isNaN(plies) ? undefined : plies);
    else byId("found").textContent = `This page does not carry game ${id}.`;
    byId(game ? "replay" : "games").scrollIntoView({ block: game ? "nearest" : "start" });
  } else if (FILTERS.some((filter) => address.has(filter))) {
    list.show(address);
    byId("games").scrollIntoView();
  } else {
    return;
  }
  byId("replay").focus({ preventScroll: true });
}

/**
 * @param {GameList} list
 * @param {Replay} replay
 */
function listenToKeys(list, replay) {
  /** @param {number} offset */
  const turn = (offset) => {
    const game = list.games[list.games.indexOf(replay.game) + offset];
    if (game) replay.open(game);
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    arrowleft: () => replay.step(-1),
    arrowright: () => replay.step(1),
    home: () => replay.toStart(),
    end: () => replay.go(Infinity),
    d: () => replay.toDeciding(),
    o: () => replay.toOther(),
    p: () => turn(-1),
    n: () => turn(1),
  };
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
    // With nothing in focus, Home and End still scroll the page.
    const isOurs = target === document.body ? !["Home", "End"].includes(key) : target.closest("#browser") && !target.matches("select, pre, #move-list");
    const action = actions[key.toLowerCase()];
    if (!isOurs || !action) return;
    event.preventDefault();
    action();
  });
}

function start() {
  byId("no-script").hidden = true;
  byId("browser").hidden = false;
  const replay = new Replay((game) => list.mark(game));
  const list = new GameList((game, isClicked) => {
    replay.open(game);
    if (isClicked) byId("stage").scrollIntoView({ block: "nearest" });
  });
  list.show(new URLSearchParams());
  const first = data.games.find((game) => game.id === data.first);
  if (first) replay.open(first);

  listenToKeys(list, replay);
  addEventListener("hashchange", () => follow(list, replay));
  // A second click on the same cell does not change the address.
  document.querySelector(".crosstable")?.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.hash === location.hash) follow(list, replay);
  });
  follow(list, replay);
}

if (data.games.length > 0) start();
