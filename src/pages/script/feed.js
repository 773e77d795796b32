// Keeps a page up with its run, as live.rs describes it.

import { data } from "./data.js";
import { byId, make, typed } from "./dom.js";
import { PAGE, ask, pause } from "./server.js";

/** @import { Game } from "./data.js" */

/**
 * @typedef {object} Status
 * @property {string} state
 * @property {string} label
 * @property {string} progress
 * @property {number | null} share
 * @property {string} advice
 * @property {string} command What to type, which ends the advice.
 * @property {string} again The same, once the server has gone.
 */

/**
 * @typedef {object} Update
 * @property {number} version
 * @property {string} run Empty until the run starts.
 * @property {Status} status
 * @property {string | null} problem
 * @property {string} title
 * @property {string} figures Markup.
 * @property {string} settings Markup.
 * @property {string} note
 * @property {number[]} ranking Indices into the engines.
 * @property {number[]} carried The numbers of the games that the page should have.
 * @property {number[]} latest Those that ended last, in that order.
 * @property {typeof data} data With the games that are new to the page.
 */

const RETRY_MS = 500;

/**
 * Calls `apply` with the run as it is, and again at every change.
 * @param {"report" | "projector"} view
 * @param {(update: Update) => void} apply
 */
export async function keepUp(view, apply) {
  // The key to the run's programs goes along.
  typed(view === "report" ? "to-projector" : "to-report", HTMLAnchorElement).search = location.search;
  /** @type {Update} */
  let last = JSON.parse(byId("update").textContent ?? "");
  const { run } = last;
  /** @type {Update | null | undefined} It is null if nothing is new, and undefined if nothing answers. */
  let news = last;
  let { version } = last;
  for (;;) {
    if (news) {
      if (news.run && news.run !== run) return location.replace(location.pathname + location.search);
      version = news.version;
      showStatus(news.status, news.problem);
      // A server that is about to resume the run has nothing to show yet.
      if (news.run) apply((last = news));
      document.title = `${last.title} · fourney`;
    } else if (news === undefined) {
      showStatus(withoutServer(last.status), null);
      version = 0;
      await pause(RETRY_MS);
    }
    news = await ask("/news", { page: PAGE, view, version }).catch(() => undefined);
    document.body.classList.toggle("offline", news === undefined);
  }
}

/**
 * @param {Status} status The last that came.
 * @returns {Status}
 */
function withoutServer(status) {
  const gone = "This page is no longer live.";
  if (status.state === "finished") return { ...status, advice: `${gone} To play on from a game:`, command: status.again };
  if (status.state === "stopped" && status.command) return { ...status, advice: `${gone} ${status.advice}`, command: `${status.command} --watch` };
  return { ...status, state: "lost", label: "Not connected", advice: status.again && "To watch again:", command: status.again };
}

/**
 * @param {Status} status
 * @param {string | null} problem
 */
function showStatus({ state, label, progress, share, advice, command }, problem) {
  /** @type {(id: string, text: string) => void} */
  const say = (id, text) => void (byId(id).textContent === text || (byId(id).textContent = text));
  byId("live").dataset.state = problem ? "lost" : state;
  say("state", problem ? "Cannot read the run" : label);
  say("progress", progress);
  say("problem", problem ?? "");
  byId("problem").hidden = !problem;
  if (byId("advice").textContent !== `${advice} ${command}`) byId("advice").replaceChildren(`${advice} `, make("code", "", command));
  byId("share").style.width = `${100 * (share ?? 0)}%`;
}

/**
 * Brings the page's games up to date. One that has not changed stays the same object.
 * @param {Update} update
 * @param {Game[]} inView These stay, even if they are no longer carried.
 */
export function takeGames(update, inView) {
  const isRenamed = String(data.brief) !== String(update.data.brief);
  const carried = new Set(update.carried.map(String));
  const seen = new Set(inView);
  const games = new Map(data.games.filter((game) => carried.has(game.id) || seen.has(game)).map((game) => [game.id, game]));
  /** @param {Game | undefined} game */
  const course = (game) => JSON.stringify({ ...game, other: undefined });
  for (const game of update.data.games) {
    if (isRenamed || course(game) !== course(games.get(game.id))) games.set(game.id, game);
  }
  Object.assign(data, update.data, { games: [...games.values()].sort((a, b) => Number(a.id) - Number(b.id)) });
  data.games.forEach((game, index) => {
    const offset = Number(game.id) % 2 === 1 ? 1 : -1;
    game.other = data.games[index + offset]?.id === String(Number(game.id) + offset) ? index + offset : undefined;
  });
}

/**
 * From the game that ended last, backwards.
 * @param {Update} update
 */
export function latestGames(update) {
  const games = new Map(data.games.map((game) => [Number(game.id), game]));
  return update.latest.flatMap((number) => games.get(number) ?? []).reverse();
}
