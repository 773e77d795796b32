// The address and the browser's history. A view is spelled as in `engine=1&result=lost&game=7&move=12`.

import { FILTERS } from "./list.js";

/** Browsers refuse a page that changes its address 100 times in 10 s, as a held key would. */
const [MOST_WRITES, PERIOD_MS, PAUSE_MS] = [70, 10_000, 400];

export class Address {
  #writes = 0;
  #timer = 0;
  #isStep = false;

  /** The view that the address names, unless it is empty or names a section. */
  get named() {
    const view = new URLSearchParams(location.hash.slice(1));
    return ["game", ...FILTERS].some((key) => view.has(key)) ? view : undefined;
  }

  /** The view that this entry of the history had, unless the reader has just come by a link. */
  get kept() {
    return typeof history.state === "string" ? new URLSearchParams(history.state) : undefined;
  }

  /**
   * Gives the entry that the reader has come to its view, and leaves its address alone.
   * @param {URLSearchParams} view
   */
  keep(view) {
    clearTimeout(this.#timer);
    this.#isStep = false;
    history.replaceState(String(view), "");
  }

  /**
   * @param {URLSearchParams} view
   * @param {boolean} isStep Whether Back returns to the view before it.
   */
  write(view, isStep) {
    clearTimeout(this.#timer);
    this.#isStep ||= isStep;
    const write = () => {
      if (String(view) !== history.state) {
        history[this.#isStep ? "pushState" : "replaceState"](String(view), "", `#${view}`);
        this.#writes++;
        setTimeout(() => this.#writes--, PERIOD_MS);
      }
      this.#isStep = false;
    };
    if (this.#writes < MOST_WRITES) write();
    else this.#timer = setTimeout(write, PAUSE_MS);
  }
}
