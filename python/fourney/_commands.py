"""A function for each command.

Keyword arguments are flags. `progress` is ours: `False` shows nothing, and a function
is called with each `Progress`.
"""

from __future__ import annotations

import json
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import Any, Union, overload

from ._arguments import CommandLine, Engines
from ._engines import EngineLike, StrPath, as_engine, path_of
from ._errors import Error, warn
from ._program import Answer, execute
from ._progress import Shown
from ._record import Record, wrapped
from ._results import Analysis, Checkup, Gate, Grade, Run, Solution, Tuning, View

Sources = Union[StrPath, Sequence[StrPath]]

SMALLEST_BOARD = 4 * 4


def run(*engines: Engines, progress: Shown = True, **flags: Any) -> Run:
    """Play a tournament and rate the engines.

    They may come one by one, in a list, or in a dict by their names. The path of a
    TOML file may be among them.
    """
    return _play(CommandLine("run").add_engines(*engines), flags, progress)


def gate(*engines: Engines, progress: Shown = True, **flags: Any) -> Gate:
    """Test whether a candidate is weaker than its base, which comes first.

    The result is true if it passed: `assert fourney.gate(old, new, depth=4)`.
    """
    line = _versions("gate", ("base", "candidate"), engines, flags)
    result = _play(line, flags, progress)
    assert isinstance(result, Gate)
    return result


def tune(*engine: Engines, progress: Shown = True, **flags: Any) -> Tuning:
    """Find stronger values for parameters, given as `param={"centre": "1.0:0..20"}`."""
    result = _play(CommandLine("tune").add_engines(*engine), flags, progress)
    assert isinstance(result, Tuning)
    return result


def resume(run: StrPath, /, *, progress: Shown = True, **flags: Any) -> Run:
    """Finish a run, a gate or a tuning that was stopped, or extend it with `pairs`."""
    return _play(CommandLine("resume").add(run), flags, progress)


def load(*sources: Sources, progress: Shown = True, **flags: Any) -> Run:
    """Read a stored run, or pool several runs and files of games, as `report` does."""
    paths, flags = _paths(sources), _repeatable(flags)
    answer = _ask(CommandLine("report").add(*paths), flags, progress)
    return _standings(answer, paths, _without_outputs(flags))


class League:
    """A ladder that lasts, in the folder `dir`, which the first `add` makes."""

    def __init__(self, dir: StrPath) -> None:
        self.dir = Path(dir).absolute()

    def __fspath__(self) -> str:
        return str(self.dir)

    def __repr__(self) -> str:
        return f"League({str(self.dir)!r})"

    def add(self, *engines: Engines, progress: Shown = True, **flags: Any) -> Record:
        """Add engines, each with a frozen copy of its files or its function."""
        line = CommandLine("league", "add").add(self).add_engines(*engines)
        return Record(json.loads(_ask(line, flags, progress).text))

    def play(self, *, progress: Shown = True, **flags: Any) -> Run:
        """Play until every rating has its `precision`, or the best `top` are in order."""
        return _play(CommandLine("league", "play").add(self), flags, progress)

    def retire(self, *names: str, **flags: Any) -> Record:
        """Take engines out of play; their games still count."""
        line = CommandLine("league", "retire").add(self, *names)
        return Record(json.loads(_ask(line, flags, False).text))

    def load(self, *, progress: Shown = True, **flags: Any) -> Run:
        """The standings so far."""
        return load(self, progress=progress, **flags)


def check(engine: EngineLike, /, **flags: Any) -> Checkup:
    """Try an engine on all that a tournament asks. The result says what to mend."""
    line = CommandLine("check").add_engines([as_engine(engine)])
    checkup = Checkup(json.loads(_ask(line, flags, False).text))
    for finding in checkup.checks:
        if finding.status == "warn":
            warn(f"{finding.name}: {finding.detail}\nhelp: {finding.remedy}")
    return checkup


def grade(*engines: Engines, progress: Shown = True, **flags: Any) -> Grade:
    """Measure an engine on solved positions, or compare an old one and a new one."""
    line = _versions("grade", ("old", "new"), engines, flags)
    answer = _ask(line, flags, progress)
    return Grade(json.loads(answer.text), passed=answer.code == 0)


def analyze(*sources: Sources, progress: Shown = True, **flags: Any) -> Analysis:
    """Grade every move of a run, of a file of games or of Kaggle's replays.

    A run's page then shows the mistakes.
    """
    paths, flags = _paths(sources), _repeatable(flags)
    answer = _ask(CommandLine("analyze").add(*paths), flags, progress)
    again = CommandLine("analyze").add(*paths).add_flags(_without_outputs(flags))
    return Analysis(json.loads(answer.text), again.words())


def positions(count: int, /, *, progress: Shown = True, **flags: Any) -> list[Solution]:
    """Distinct solved positions from seeded games, to train or test a network."""
    answer = _ask(CommandLine("positions").add(count), flags, progress)
    return [Solution(solved) for solved in json.loads(answer.text)]


def show(
    source: StrPath | Sequence[Any], game: int | None = None, /, **flags: Any
) -> View:
    """A position or a game of a run as a board, or with `lost_by` a list of losses."""
    if not isinstance(source, (str, os.PathLike)):
        source = _position(source)
    line = CommandLine("show").add(source or "-", *([] if game is None else [game]))
    view = View(json.loads(_ask(line, flags, False).text), line.words())
    # Its path may be relative, so the text is fetched here and now.
    repr(view)
    return view


@overload
def solve(position: str | Sequence[int], /, **flags: Any) -> Solution: ...
@overload
def solve(
    position: Iterable[str | Sequence[int]] | os.PathLike[str], /, **flags: Any
) -> list[Solution]: ...
def solve(position: Any, /, **flags: Any) -> Solution | list[Solution]:
    """The exact value of a position and of each column.

    A position is a move list, as "4453" or [4, 4, 5, 3], Kaggle's list of 42 cells, or
    six rows of seven.
    Many of them, or the `Path` of a file of them, go through one process, and give a
    list in their order.
    """
    if isinstance(position, os.PathLike):
        line = CommandLine("solve").add(Path(position).absolute())
        return [Solution(it) for it in json.loads(_ask(line, flags, False).text)]
    position = _out_of_frame(position)
    is_many = isinstance(position, Iterable) and not isinstance(position, str)
    items = list(position) if is_many else position
    if not is_many or (items and isinstance(items[0], numbers.Real)) or _is_grid(items):
        line = CommandLine("solve").add(_position(items))
        solved: Solution = wrapped(json.loads(_ask(line, flags, False).text), Solution)
        return solved
    if not items:
        return []
    given = "".join(f"{_position(item)}\n" for item in items)
    answers = json.loads(_ask(CommandLine("solve"), flags, False, given).text)
    if len(answers) != len(items):
        raise Error(
            f"only {len(answers)} of the {len(items)} items are positions",
            "leave out titles and comments",
        )
    return [Solution(answer) for answer in answers]


def call(
    command: str, /, *operands: object, progress: Shown = True, **flags: Any
) -> Any:
    """The JSON of any other command, as in `call("merge", "a", "b", out="all")`."""
    line = CommandLine(*command.split()).add(*operands)
    return wrapped(json.loads(_ask(line, flags, progress).text))


def _versions(
    command: str,
    roles: Sequence[str],
    engines: Sequence[Engines],
    flags: dict[str, Any],
) -> CommandLine:
    """A command on two versions. One that is given by its role is taken out of `flags`."""
    named = {role: flags.pop(role) for role in roles if role in flags}
    return CommandLine(command).add_engines(*engines, named, roles=roles)


def _paths(sources: Sequence[Sources]) -> list[Path]:
    groups = (it if isinstance(it, (list, tuple)) else [it] for it in sources)
    return [Path(path_of(it)).absolute() for group in groups for it in group]


def _repeatable(flags: dict[str, Any]) -> dict[str, Any]:
    """A result uses its flags again, when an iterator would be empty."""
    return {
        key: list(value) if isinstance(value, Iterator) else value
        for key, value in flags.items()
    }


def _without_outputs(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags for another form of the same result, which writes no file again."""
    outputs = ("feedback", "hide_names", "export", "mistakes", "engine")
    return {key: value for key, value in flags.items() if key not in outputs}


def _out_of_frame(given: Any) -> Any:
    """The move lists or the rows of a data frame, which would iterate over its labels."""
    if not (hasattr(given, "columns") and hasattr(given, "to_numpy")):
        return given
    return (given["moves"] if "moves" in given.columns else given).to_numpy().tolist()


def _position(position: Any) -> str:
    """A position as one line."""
    if isinstance(position, str):
        # In a table, `44 1` could be a move list and its score.
        is_move_list = re.fullmatch(r"[1-9\s]*", position)
        return ("" if is_move_list else " ").join(position.split()) or "-"
    position = _out_of_frame(position)
    cells: list[Any] = list(position) if isinstance(position, Iterable) else [None]
    if _is_grid(cells):
        cells = [cell for row in cells for cell in row]
    if not all(isinstance(it, numbers.Real) and it in range(10) for it in cells):
        raise Error(
            f"{position!r:.60} is not a position",
            'give a move list as text, such as "4453"; in pandas, read it with dtype=str',
        )
    if all(cells):
        return "".join(str(int(it)) for it in cells) or "-"
    if max(cells) > 2 or len(cells) < SMALLEST_BOARD:
        raise Error(
            f"{position!r:.60} is neither a move list nor a board",
            "count the columns of a move list from 1",
        )
    return str([int(it) for it in cells])


def _is_grid(rows: list[Any]) -> bool:
    """Whether these are the six rows of a board. No move list has an empty cell's 0."""
    if len(rows) != 6 or any(isinstance(it, (str, numbers.Real)) for it in rows):
        return False
    is_whole = all(isinstance(it, Sized) and len(it) == 7 for it in rows)
    return is_whole and any(cell == 0 for row in rows for cell in row)


def _ask(
    line: CommandLine, flags: dict[str, Any], progress: Shown, given: str = ""
) -> Answer:
    return execute(
        line.add_flags(flags).words("--json"), given=given, progress=progress
    )


def _play(line: CommandLine, flags: dict[str, Any], progress: Shown) -> Run:
    answer = _ask(line, flags, progress)
    assert answer.dir, "a command that plays names its folder"
    return _standings(answer, [answer.dir], {})


def _standings(answer: Answer, sources: list[Path], flags: dict[str, Any]) -> Run:
    figures = json.loads(answer.text)
    kind = Gate if "gate" in figures else Tuning if "parameters" in figures else Run
    result = kind(figures, sources, flags)
    for caveat in result.warnings:
        warn(f"{caveat.message} {caveat.remedy}")
    return result
