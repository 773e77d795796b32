// A Connect Four bot for fourney. To make it stronger, improve `choose`.

import { stdin } from "node:process";
import { createInterface } from "node:readline";

const [COLUMNS, ROWS] = [7, 6];
const [RED, YELLOW] = [1, 2];
const LINES = [[1, 0], [0, 1], [1, 1], [1, -1]];

/** Columns count from 0 on the left, rows from 0 at the bottom. */
class Board {
  /** @type {number[][]} Each column's discs, bottom first. */
  cells = Array.from({ length: COLUMNS }, () => []);
  /** Always the side to move. */
  me = RED;
  opponent = YELLOW;

  /** @returns {number[]} */
  legal() {
    return [...this.cells.keys()].filter((column) => this.cells[column].length < ROWS);
  }

  /** @param {number} column */
  play(column) {
    this.cells[column].push(this.me);
    [this.me, this.opponent] = [this.opponent, this.me];
  }

  /** @param {number} column */
  undo(column) {
    this.cells[column].pop();
    [this.me, this.opponent] = [this.opponent, this.me];
  }

  /**
   * Would `disc`, dropped into this legal column, make four?
   * @param {number} column
   * @param {number} disc
   * @returns {boolean}
   */
  wins(column, disc) {
    const row = this.cells[column].length;
    /** @type {(dx: number, dy: number) => number} */
    const run = (dx, dy) => {
      let step = 1;
      while (this.cells[column + step * dx]?.[row + step * dy] === disc) step++;
      return step - 1;
    };
    return LINES.some(([dx, dy]) => run(dx, dy) + run(-dx, -dy) >= 3);
  }
}

/**
 * Pick a legal column.
 * @param {Board} board
 * @param {Record<string, string>} request May hold `budget` (ms), `depth` and `nodes`.
 * @returns {number}
 */
function choose(board, request) {
  // Win, or else block.
  for (const disc of [board.me, board.opponent]) {
    const column = board.legal().find((column) => board.wins(column, disc));
    if (column !== undefined) return column;
  }
  // A parameter, with its default. `fourney tune` can find a better value.
  const centre = Number(request.centre ?? 1);
  // Draw lots, with more tickets near the centre. The seed makes games repeatable.
  const tickets = board.legal().flatMap((column) =>
    Array(1 + Math.trunc(centre * (3 - Math.abs(column - 3)))).fill(column));
  return tickets[Number(request.seed ?? 0) % tickets.length];
}

// A request looks like "4453 budget=100 seed=7"; "-" is the empty board.
for await (const line of createInterface({ input: stdin })) {
  const [moves, ...words] = line.trim().split(/\s+/);
  const board = new Board();
  for (const move of moves.replace("-", "")) board.play(Number(move) - 1);
  const request = Object.fromEntries(words.map((word) => word.split("=")));
  // Standard output is for moves alone: debug with console.error.
  console.log(String(choose(board, request) + 1));
}
