"""Plays a Kaggle ConnectX submission over the `line` protocol.

Started as `python -c THIS_SOURCE SUBMISSION`. Beyond `line`, a request carries
`limit`, the milliseconds after which the move forfeits, and before each game the
line `reload` is answered with `ready`.
"""

from __future__ import annotations

import sys

# `-c` makes the working folder importable, where a random.py or another
# submission's helpers would hide the real ones.
sys.path[:] = [folder for folder in sys.path if folder]

import contextlib
import operator
import os
import random
import traceback
from collections.abc import Callable
from typing import Any, TextIO

STANDARD = (7, 6, 4)
KAGGLE_ACT_MS, KAGGLE_OVERAGE_MS = 2_000, 60_000
# Any other word of a request is a parameter, which the agent finds in its configuration.
KEYS = {"new", "budget", "clock", "inc", "oppclock", "nodes", "depth", "limit", "seed"}


class Struct(dict):  # type: ignore[type-arg]
    """A dictionary whose keys are also attributes."""

    def __init__(self, /, **entries: Any) -> None:
        super().__init__(entries)
        self.__dict__.update(entries)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = self.__dict__[name] = value


def take_pipes() -> tuple[TextIO, TextIO]:
    """Keep the referee's pipes from the agent, its C libraries and its children."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def load(code: Any, path: str) -> Callable[..., Any]:
    """Run the submission in fresh globals; the agent is the last callable there."""
    names: dict[str, Any] = {"__file__": path}
    exec(code, names)  # noqa: S102
    callables: list[Callable[..., Any]] = list(filter(callable, names.values()))
    if not callables:
        sys.exit(f"{path} has no agent: define agent(observation, configuration)")
    return callables[-1]


def take_rules(words: dict[str, str]) -> tuple[int, int, int]:
    """Columns, rows and the length of a line, taken out of a request's words."""
    if "columns" not in words:
        return STANDARD
    words.pop("steal", None)
    return int(words.pop("columns")), int(words.pop("rows")), int(words.pop("connect"))


def board_after(moves: str, columns: int, rows: int) -> list[int]:
    """Kaggle's board: the top row first; 0 is empty, 1 red and 2 yellow."""
    board = [0] * (rows * columns)
    for ply, move in enumerate(moves):
        row = rows - 1 - moves.count(move, 0, ply)
        board[row * columns + int(move) - 1] = 1 + ply % 2
    return board


def seed_libraries(seed: int) -> None:
    """Make an agent that draws on the shared generators repeat with the run's seed."""
    random.seed(seed)
    with contextlib.suppress(KeyError, AttributeError):
        sys.modules["numpy"].random.seed(seed)


def number(text: str) -> float:
    """A parameter's value: an `int` if it is written as one."""
    try:
        return int(text)
    except ValueError:
        return float(text)


def ask(agent: Callable[..., Any], path: str, request: str) -> str:
    """Call the agent on one request, as Kaggle would, and give the reply."""
    first, *rest = request.split()
    # Kaggle has no steal. Without it the discs are the same, with the marks exchanged.
    moves = first.strip("-").replace("s", "")
    words = dict(word.split("=", 1) for word in rest)
    columns, rows, inarow = take_rules(words)
    limit = int(words.get("limit", KAGGLE_ACT_MS + KAGGLE_OVERAGE_MS))
    budget = int(words.get("budget", min(KAGGLE_ACT_MS, limit)))
    observation = Struct(
        board=board_after(moves, columns, rows),
        mark=1 + len(moves) % 2,
        step=len(moves),
        remainingOverageTime=max(limit - budget, 0) / 1000,
    )
    configuration = Struct(
        columns=columns,
        rows=rows,
        inarow=inarow,
        actTimeout=budget / 1000,
        timeout=budget / 1000,
        agentTimeout=observation["remainingOverageTime"],
        episodeSteps=1000,
        runTimeout=1200,
        __raw_path__=path,
        **{name: number(text) for name, text in words.items() if name not in KEYS},
    )
    seed_libraries(int(words.get("seed", 0)))
    taken = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    return reply(agent(*(observation, configuration)[:taken]), columns)


def reply(action: Any, columns: int) -> str:
    """The `line` reply for what the agent returned; column 0 is an illegal move."""
    with contextlib.suppress(TypeError):
        column = operator.index(action)
        if 0 <= column < columns:
            return f"{column + 1} agent_returned={column}"
    shown = "".join(ascii(action).split())[:40]
    return f"0 agent_returned={shown} expected=int(0..{columns - 1})"


def serve(path: str) -> None:
    """Answer requests until the input ends."""
    requests, replies = take_pipes()
    sys.argv = [path]
    sys.path.append(os.path.dirname(path))
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    agent = load(code, path)
    warming_up = True
    for request in requests:
        if request.strip() == "reload":
            agent, answer, warming_up = load(code, path), "ready", False
        elif warming_up:
            # An agent that sets itself up on a game's first step may well fail in
            # the warm-up's middle game. A real fault shows again in a real game.
            with contextlib.suppress(Exception):
                ask(agent, path, request)
            answer = "1"
        else:
            answer = ask(agent, path, request)
        print(answer, file=replies, flush=True)


def main() -> None:
    """Serve, and on an exception show the submission's part of the traceback."""
    try:
        serve(os.path.abspath(sys.argv[1]))
    except Exception as error:  # noqa: BLE001
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
        sys.exit(1)


if __name__ == "__main__":
    main()
