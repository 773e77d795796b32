//! Games, one after another: as CSV, and as the PGN that rating programs read.

use std::io::{self, Write};

use crate::game::{Rules, Side};
use crate::model::Fault;
use crate::standings::RatedGame;
use crate::util::text::{printable, spaced, spreadsheet_cell};

/// Formats games as rows of CSV. It is written by hand because every run pays for it.
#[derive(Default)]
pub struct GamesCsv {
    row: String,
}

impl GamesCsv {
    /// With its line break. Only other rules than the standard ones get a column.
    pub fn header(rules: Rules) -> String {
        let rules = if rules.is_standard() { "" } else { ",rules" };
        format!("run_id,game,pair,red,yellow,result,ending,plies,opening,moves,detail{rules}\n")
    }

    /// One line, with its line break.
    pub fn row(&mut self, game: &RatedGame) -> &[u8] {
        self.row.clear();
        self.text(game.id.map(|id| id.run_id));
        self.number(game.id.map(|id| id.game).or(game.episode));
        self.number(game.id.map(|id| id.pair()));
        self.text(Some(game.players.red));
        self.text(Some(game.players.yellow));
        self.text(Some(game.winner.map_or("draw", Side::name)));
        self.text(game.ending);
        self.number(game.plies.map(|plies| plies as u64));
        self.moves(game.opening, game.rules);
        self.moves(game.moves, game.rules);
        self.text(game.detail);
        if !game.rules.is_standard() {
            self.text(Some(&game.rules.to_string()));
        }
        self.row.pop();
        self.row.push('\n');
        self.row.as_bytes()
    }

    fn text(&mut self, text: Option<&str>) {
        let cell = spreadsheet_cell(text.unwrap_or_default());
        // A semicolon is quoted too, since some spreadsheets split there.
        if cell.contains([',', '"', ';']) {
            self.row.extend(["\"", &cell.replace('"', "\"\""), "\""]);
        } else {
            self.row += &cell;
        }
        self.row.push(',');
    }

    fn number(&mut self, number: Option<u64>) {
        if let Some(number) = number {
            self.row += itoa::Buffer::new().format(number);
        }
        self.row.push(',');
    }

    fn moves(&mut self, moves: Option<&str>, rules: Rules) {
        match moves.filter(|moves| is_move_list(moves, rules)) {
            Some(digits) => {
                self.row.extend(spaced(digits));
                self.row.push(',');
            }
            None => self.text(moves),
        }
    }
}

fn is_move_list(text: &str, rules: Rules) -> bool {
    let columns = b'1'..=b'0' + rules.width() as u8;
    (text.bytes()).all(|byte| columns.contains(&byte) || byte == b's' && rules.steal())
}

/// Red is White. The moves go in a tag, since a chess program would refuse them as movetext.
pub fn write_pgn(game: &RatedGame, out: &mut dyn Write) -> io::Result<()> {
    let result = match game.winner {
        Some(Side::Red) => "1-0",
        Some(Side::Yellow) => "0-1",
        None => "1/2-1/2",
    };
    let termination = game.fault.map(|fault| match fault {
        Fault::Timeout => "time forfeit",
        Fault::Crash => "abandoned",
        Fault::Illegal | Fault::Protocol | Fault::Memory => "rules infraction",
    });
    let round = game.id.map(|id| id.game.to_string());
    let rules = (!game.rules.is_standard()).then(|| game.rules.to_string());
    let tags = [
        ("Event", Some(game.id.map_or("?", |id| id.run_id))),
        ("Site", Some("?")),
        ("Date", Some("????.??.??")),
        ("Round", Some(round.as_deref().unwrap_or("?"))),
        ("White", Some(game.players.red)),
        ("Black", Some(game.players.yellow)),
        ("Result", Some(result)),
        ("Rules", rules.as_deref()),
        ("Opening", game.opening),
        ("Moves", game.moves),
        ("Termination", termination),
    ];
    for (tag, value) in tags {
        if let Some(value) = value {
            writeln!(
                out,
                "[{tag} \"{}\"]",
                printable(value).replace('\\', "\\\\").replace('"', "\\\"")
            )?;
        }
    }
    writeln!(out, "\n{result}\n")
}
