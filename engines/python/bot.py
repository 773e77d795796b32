"""A Connect Four bot for fourney. To make it stronger, improve `choose`."""

import sys

EMPTY, RED, YELLOW = 0, 1, 2


class Board:
    """Columns count from 0 on the left, rows from 0 at the bottom."""

    def __init__(self, columns: int, rows: int, connect: int) -> None:
        self.columns, self.rows, self.connect = columns, rows, connect
        self.cells = [[EMPTY] * rows for _ in range(columns)]
        self.heights = [0] * columns
        self.me, self.opponent = RED, YELLOW  # `me` is always the side to move

    def legal(self) -> list[int]:
        return [x for x in range(self.columns) if self.heights[x] < self.rows]

    def at(self, x: int, y: int) -> int:
        is_inside = 0 <= x < self.columns and 0 <= y < self.rows
        return self.cells[x][y] if is_inside else EMPTY

    def play(self, column: int) -> None:
        self.cells[column][self.heights[column]] = self.me
        self.heights[column] += 1
        self.me, self.opponent = self.opponent, self.me

    def undo(self, column: int) -> None:
        self.heights[column] -= 1
        self.cells[column][self.heights[column]] = EMPTY
        self.me, self.opponent = self.opponent, self.me

    def wins(self, column: int, disc: int) -> bool:
        """Would `disc`, dropped into this legal column, complete a line?"""

        def run(dx: int, dy: int) -> int:
            x, y, length = column + dx, self.heights[column] + dy, 0
            while self.at(x, y) == disc:
                x, y, length = x + dx, y + dy, length + 1
            return length

        lines = [(1, 0), (0, 1), (1, 1), (1, -1)]
        return max(run(dx, dy) + 1 + run(-dx, -dy) for dx, dy in lines) >= self.connect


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
        from_edge = min(column, board.columns - 1 - column)
        tickets += [column] * (1 + int(centre * from_edge))
    return tickets[int(request.get("seed", "0")) % len(tickets)]


def main() -> None:
    # A request looks like "4453 budget=100 seed=7"; "-" is the empty board.
    # Other rules add words such as "columns=9 rows=7 connect=4 steal=1".
    for line in sys.stdin:
        moves, *words = line.split()
        request = dict(word.split("=", 1) for word in words)
        board = Board(
            int(request.get("columns", "7")),
            int(request.get("rows", "6")),
            int(request.get("connect", "4")),
        )
        # A steal, "s", adds no disc: the players only exchange colours.
        for move in moves.strip("-").replace("s", ""):
            board.play(int(move) - 1)
        # Standard output is for moves alone: debug with print(..., file=sys.stderr).
        print(choose(board, request) + 1, flush=True)


if __name__ == "__main__":
    main()
