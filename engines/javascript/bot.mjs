// A Connect Four bot for fourney. To make it stronger, improve `choose`.

import { stdin } from "node:process";
import { createInterface } from "node:readline";

const [RED, YELLOW] = [1, 2];
const LINES = [[1, 0], [0, 1], [1, 1], [1, -1]];

/** Columns count from 0 on the left, rows from 0 at the bottom. */
class Board {
  /** Always the side to move. */
  me = RED;
  opponent = YELLOW;

  /**
   * @param {number} columns
   * @param {number} rows
   * @param {number} connect How many discs in a row win.
   */
  constructor(columns, rows, connect) {
    this.columns = columns;
    this.rows = rows;
    this.connect = connect;
    /** @type {number[][]} Each column's discs, bottom first. */
    this.cells = Array.from({ length: columns }, () => []);
  }

  /** @returns {number[]} */
  legal() {
    return [...this.cells.keys()].filter((column) => this.cells[column].length < this.rows);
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
   * Would `disc`, dropped into this legal column, complete a line?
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
    return LINES.some(([dx, dy]) => run(dx, dy) + 1 + run(-dx, -dy) >= this.connect);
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
    Array(1 + Math.trunc(centre * Math.min(column, board.columns - 1 - column))).fill(column));
  return tickets[Number(request.seed ?? 0) % tickets.length];
}

// A request looks like "4453 budget=100 seed=7"; "-" is the empty board.
// Other rules add words such as "columns=9 rows=7 connect=4 steal=1".
for await (const line of createInterface({ input: stdin })) {
  const [moves, ...words] = line.trim().split(/\s+/);
  const request = Object.fromEntries(words.map((word) => word.split("=")));
  const { columns = 7, rows = 6, connect = 4 } = request;
  const board = new Board(Number(columns), Number(rows), Number(connect));
  // A steal, "s", adds no disc: the players only exchange colours.
  for (const move of moves.replace(/[-s]/, "")) board.play(Number(move) - 1);
  // Standard output is for moves alone: debug with console.error.
  console.log(String(choose(board, request) + 1));
}
