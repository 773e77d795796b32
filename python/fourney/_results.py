"""What the commands return. The manual has every key, and these are the usual ones."""

from __future__ import annotations

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _frames
from ._arguments import CommandLine
from ._errors import Error
from ._program import execute_again
from ._record import Record

if TYPE_CHECKING:
    from pandas import DataFrame


class Rate(Record):
    """A share from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float


class Rating(Record):
    """An engine of a run. Ratings compare only within a `group`."""

    name: str
    rank: int
    group: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    bound: str | None
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    score: float | None


class Matchup(Record):
    """Two engines' games, from the side of `a`."""

    a: str
    b: str
    games: int
    wins: int
    draws: int
    losses: int
    elo: float | None
    cautious_elo_low: float | None
    cautious_elo_high: float | None
    los: float | None


class Caveat(Record):
    """A warning about a run's figures."""

    kind: str
    message: str
    remedy: str


class Run(Record):
    """The standings of a run, a league or a pool, with the strongest engine first.

    It prints as the report, shows as the page in a notebook, and serves as its folder's
    path. Those and `games_frame` read the folder as it is then.
    """

    conclusion: str
    games: int
    finished: bool
    engines: list[Rating]
    matchups: list[Matchup]
    warnings: list[Caveat]

    def __init__(
        self, json: dict[str, Any], sources: list[Path], flags: dict[str, Any]
    ) -> None:
        super().__init__(json)
        self._sources, self._flags = sources, flags

    @property
    def dir(self) -> Path:
        """The run's folder."""
        if len(self._sources) != 1:
            raise Error("a pool of runs has no folder", "name one of its runs")
        return self._sources[0]

    def __fspath__(self) -> str:
        return str(self.dir)

    def report(self, format: str = "text") -> str:
        """The report in any format of `fourney report`, such as `markdown` or `html`."""
        line = CommandLine("report").add(*self._sources)
        return execute_again(line.add_flags({**self._flags, "format": format}).words())

    def games_frame(self) -> DataFrame:
        """A row for each game, by its number. Moves and names stay text."""
        games = _frames.of_games(self.report("games-csv"))
        return games.sort_values(["run_id", "game"], kind="stable", ignore_index=True)

    def ratings_frame(self) -> DataFrame:
        """A row for each engine, the strongest first."""
        return _frames.of_records(self.json["engines"])

    def __str__(self) -> str:
        return self.report().rstrip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.conclusion}>"

    def _repr_html_(self) -> str:
        # Without a base of its own, a link within the page would load the notebook.
        base = '<head><base href="about:srcdoc">'
        page = html.escape(self.report("html").replace("<head>", base, 1))
        return (
            '<iframe title="The report" sandbox="allow-scripts" allow="clipboard-write" '
            f'style="width:100%;height:720px;border:0" srcdoc="{page}"></iframe>'
        )


class SequentialTest(Record):
    """A gate's sequential test."""

    verdict: str
    reason: str
    llr: float
    pairs: int


class Gate(Run):
    """A gate, which is true only if the candidate passed."""

    gate: SequentialTest

    @property
    def passed(self) -> bool:
        """False also for a gate that is inconclusive."""
        return self.gate.verdict == "pass"

    def __bool__(self) -> bool:
        return self.passed

    def assert_passed(self) -> None:
        """Fail a test with the whole report, unless the candidate passed."""
        __tracebackhide__ = True
        if not self:
            page = f"Games and report: {self.dir / 'report.html'}"
            raise AssertionError(f"{self.conclusion}\n\n{self}\n\n{page}")


class Parameter(Record):
    """A tuned parameter, whose `value` is the result."""

    name: str
    start: float
    value: float


class Gain(Record):
    """The result of a tuning against its start."""

    pairs: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None


class Tuning(Run):
    """A tuning. Its standings are those of its check."""

    parameters: list[Parameter]
    check: Gain | None

    @property
    def params(self) -> dict[str, float]:
        """The values that were found, as the key `params` of an engine takes them."""
        return {parameter.name: parameter.value for parameter in self.parameters}


class Finding(Record):
    """One trial of an engine. Its `status` is `pass`, `warn`, `fail` or `skip`."""

    name: str
    status: str
    detail: str
    remedy: str | None
    log: str | None


class Checkup(Record):
    """The trials of an engine, which is true if it passed them."""

    engine: str
    passed: bool
    checks: list[Finding]

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [f"{self.engine} {'passed' if self else 'failed'} the check."]
        for it in self.checks:
            if it.status in ("warn", "fail"):
                lines.append(f"{it.status}: {it.name}: {it.detail}")
                lines += filter(None, [it.log, it.remedy and f"help: {it.remedy}"])
        return "\n".join(lines)


class Grade(Record):
    """An engine's answers to solved positions, or for two engines `old` and `new`.

    It is false if the engine, or the new one, missed `min_accuracy`.
    """

    engine: str
    positions: int
    right: int
    accuracy: Rate
    misses: list[Record]

    def __init__(self, json: dict[str, Any], passed: bool) -> None:
        super().__init__(json)
        self._passed = passed

    def __bool__(self) -> bool:
        return self._passed


class Solution(Record):
    """A position's exact value, for the side to move. A full column's score is `None`."""

    moves: str
    to_move: str | None
    score: int
    value: str
    columns: list[int | None]


class View(Record):
    """A result that shows as the text which its command prints."""

    def __init__(self, json: dict[str, Any], command: list[str]) -> None:
        super().__init__(json)
        self._command, self._text = command, ""

    def __repr__(self) -> str:
        self._text = self._text or execute_again(self._command).rstrip()
        return self._text


class Mistakes(Record):
    """How well one engine of an analysed run played."""

    name: str
    chances: int
    mistakes: int
    accuracy: float | None


class Analysis(View):
    """Every move of a run, graded by the solver."""

    games: int
    engines: list[Mistakes]
