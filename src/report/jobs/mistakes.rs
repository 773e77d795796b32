//! What a player calls a score or a mistake.

use crate::analysis::{Cause, Effect, Mistake, MistakeKind, Phase, Step, WinningCell};
use crate::game::Column;
use crate::solver::Score;
use crate::util::text::capitalised;

impl Score {
    /// "wins in 3", "draws" or "loses in 2", of the side to move after `plies` discs.
    pub fn in_words(self, plies: usize) -> String {
        match self.moves_left(plies) {
            Some(moves @ 1..) => format!("wins in {moves}"),
            Some(moves) => format!("loses in {}", -moves),
            None => "draws".to_owned(),
        }
    }
}

impl Mistake {
    /// Such as "missed a block, turning a draw into a loss; column 3 would have held".
    pub fn in_words(&self) -> String {
        let change = format!("a {} into a {}", self.from, self.to);
        let what = match self.kind {
            MistakeKind::Deep => format!("turned {change}"),
            kind => format!("{}, turning {change}", kind.in_words()),
        };
        format!("{what}; {} would have held", any_of(&self.held))
    }

    /// A sentence such as "Forcing, horizon 4, a blunder: red wins by an unbroken chain of threats."
    pub fn cause_in_words(&self) -> Option<String> {
        let (cause, winner) = (self.cause?, self.winner()?);
        let (wins, runs_out) = match self.is_missed_win() {
            true => ("could have won", "would have run out of safe moves and had"),
            false => ("wins", "runs out of safe moves and has"),
        };
        let story = match (cause, self.cell) {
            (_, Some(cell)) => format!(
                "{} {runs_out} to play under {winner}'s winning cell in {}",
                !winner,
                cell.in_words()
            ),
            (Cause::Forcing, _) if self.horizon <= 2 => format!("{winner} {wins} at once"),
            (Cause::Forcing, _) => format!("{winner} {wins} by an unbroken chain of threats"),
            _ => format!("{winner} {wins} by quiet moves that prepare a double threat"),
        };
        let weight = self.weight().map_or(String::new(), |it| format!(", {it}"));
        let (heading, horizon) = (capitalised(cause.name()), self.horizon);
        Some(format!("{heading}, horizon {horizon}{weight}: {story}."))
    }

    pub fn weight(&self) -> Option<&'static str> {
        let blunder = self.blunder.then_some("a blunder");
        blunder.or(self.last_discs.then_some("on the last discs"))
    }
}

impl WinningCell {
    /// "column 3, row 6 (even)".
    pub fn in_words(&self) -> String {
        let parity: &str = self.parity.into();
        format!("column {}, row {} ({parity})", self.column, self.row)
    }
}

impl Step {
    /// Such as "blocks and threatens"; empty for a quiet move.
    pub const fn in_words(&self) -> &'static str {
        match (self.effect, self.blocks) {
            (Effect::Four, _) => "connects four",
            (Effect::DoubleThreat, _) => "makes a double threat",
            (Effect::Threat, true) => "blocks and threatens",
            (Effect::Threat, false) => "threatens",
            (_, true) => "blocks",
            (Effect::UnderThreat, _) => "plays under a threat",
            (Effect::Quiet, _) => "",
        }
    }
}

impl MistakeKind {
    pub const fn in_words(self) -> &'static str {
        match self {
            Self::MissedWin => "missed a win",
            Self::MissedBlock => "missed a block",
            Self::PlayedUnder => "played under the opponent's winning cell",
            Self::AllowedDoubleThreat => "allowed a double threat",
            Self::Deep => "made a deeper mistake",
        }
    }
}

impl Phase {
    pub const fn in_words(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middle => "middle game",
            Self::End => "endgame",
        }
    }
}

/// "column 3" or "column 2, 3 or 5".
pub fn any_of(columns: &[Column]) -> String {
    let numbers: Vec<_> = columns.iter().map(Column::to_string).collect();
    match numbers.split_last() {
        None => "no column".to_owned(),
        Some((last, [])) => format!("column {last}"),
        Some((last, others)) => format!("column {} or {last}", others.join(", ")),
    }
}
