"""A Connect Four bot for fourney. To make it stronger, improve `choose`."""

import sys

COLUMNS, ROWS = 7, 6
EMPTY, RED, YELLOW = 0, 1, 2


class Board:
    """Columns count from 0 on the left, rows from 0 at the bottom."""

    def __init__(self) -> None:
        self.cells = [[EMPTY] * ROWS for _ in range(COLUMNS)]
        self.heights = [0] * COLUMNS
        self.me, self.opponent = RED, YELLOW  # `me` is always the side to move

    def legal(self) -> list[int]:
        return [column for column in range(COLUMNS) if self.heights[column] < ROWS]

    def play(self, column: int) -> None:
        self.cells[column][self.heights[column]] = self.me
        self.heights[column] += 1
        self.me, self.opponent = self.opponent, self.me

    def undo(self, column: int) -> None:
        self.heights[column] -= 1
        self.cells[column][self.heights[column]] = EMPTY
        self.me, self.opponent = self.opponent, self.me

    def wins(self, column: int, disc: int) -> bool:
        """Would `disc`, dropped into this legal column, make four?"""

        def run(dx: int, dy: int) -> int:
            x, y, length = column + dx, self.heights[column] + dy, 0
            while 0 <= x < COLUMNS and 0 <= y < ROWS and self.cells[x][y] == disc:
                x, y, length = x + dx, y + dy, length + 1
            return length

        lines = [(1, 0), (0, 1), (1, 1), (1, -1)]
        return any(run(dx, dy) + run(-dx, -dy) >= 3 for dx, dy in lines)


def choose(board: Board, request: dict[str, str]) -> int:
    """Pick a legal column. `request` may hold `budget` (ms), `depth` and `nodes`."""
    for disc in (board.me, board.opponent):  # win, or else block
        for column in board.legal():
            if board.wins(column, disc):
                return column
    # A parameter, with its default. `fourney tune` can find a better value.
    centre = float(request.get("centre", "1"))
    # Draw lots, with more tickets near the centre. The seed makes games repeatable.
    tickets = []
    for column in board.legal():
        tickets += [column] * (1 + int(centre * (3 - abs(column - 3))))
    return tickets[int(request.get("seed", "0")) % len(tickets)]


def main() -> None:
    # A request looks like "4453 budget=100 seed=7"; "-" is the empty board.
    for line in sys.stdin:
        moves, *words = line.split()
        board = Board()
        for move in moves.strip("-"):
            board.play(int(move) - 1)
        request = dict(word.split("=", 1) for word in words)
        # Standard output is for moves alone: debug with print(..., file=sys.stderr).
        print(choose(board, request) + 1, flush=True)


if __name__ == "__main__":
    main()
