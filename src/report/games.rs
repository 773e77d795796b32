//! Games, one after another: as CSV, and as the PGN that rating programs read.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::error::WriteError;
use crate::game::Side;
use crate::results::standings::Entry;
use crate::storage::Run;
use crate::storage::schema::{Fault, MAX_GAMES};
use crate::util::text::{printable, spaced, spreadsheet_cell};

/// Formats games as rows of CSV. It is written by hand because every run pays for it.
#[derive(Default)]
pub struct GamesCsv {
    row: String,
}

impl GamesCsv {
    pub const HEADER: &str =
        "run_id,game,pair,red,yellow,result,ending,plies,opening,moves,detail\n";

    /// One line, with its line break.
    pub fn row(&mut self, game: &Entry) -> &[u8] {
        self.row.clear();
        self.text(game.id.map(|id| id.run_id));
        self.number(game.id.map(|id| id.game));
        self.number(game.id.map(|id| id.pair()));
        self.text(Some(game.players.red));
        self.text(Some(game.players.yellow));
        self.text(Some(game.winner.map_or("draw", Side::name)));
        self.text(game.ending);
        self.number(game.plies.map(|plies| plies as u64));
        self.moves(game.opening);
        self.moves(game.moves);
        self.text(game.detail);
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
        self.row.extend(number.map(|number| number.to_string()));
        self.row.push(',');
    }

    fn moves(&mut self, moves: Option<&str>) {
        match moves.filter(|moves| is_move_list(moves)) {
            Some(digits) => {
                self.row.extend(spaced(digits));
                self.row.push(',');
            }
            None => self.text(moves),
        }
    }
}

fn is_move_list(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'1'..=b'7'))
}

/// A run's games by number, so that the file does not depend on which game ended first.
///
/// The rows wait in a temporary file; memory holds only each one's number and offset, in one word.
/// `visit` sees each game on the way, which spares it a reading of the journal.
pub fn write_in_order(
    run: &Run,
    out: &mut impl Write,
    mut visit: impl FnMut(&Entry),
) -> Result<(), WriteError> {
    const OFFSET_BITS: u32 = MAX_GAMES.leading_zeros();
    let mut csv = GamesCsv::default();
    let mut spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(&run.dir)?);
    let (mut index, mut length) = (Vec::new(), 0);
    for record in run.games()? {
        let record = record?;
        let game = Entry::of(&run.manifest.run_id, &record);
        visit(&game);
        let row = csv.row(&game);
        spool.write_all(row)?;
        index.push(record.game << OFFSET_BITS | length);
        length += row.len() as u64;
    }
    index.sort_unstable();
    spool.rewind()?;

    out.write_all(GamesCsv::HEADER.as_bytes())?;
    let mut spool = BufReader::with_capacity(1 << 12, spool.get_ref());
    let (mut row, mut position) = (Vec::new(), 0);
    for word in index {
        let offset = (word & ((1 << OFFSET_BITS) - 1)) as i64;
        spool.seek_relative(offset - position)?;
        row.clear();
        position = offset + spool.read_until(b'\n', &mut row)? as i64;
        out.write_all(&row)?;
    }
    Ok(())
}

/// Red is White. The moves go in a tag, since a chess program would refuse them as movetext.
pub fn write_pgn(game: &Entry, out: &mut dyn Write) -> io::Result<()> {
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
    let tags = [
        ("Event", Some(game.id.map_or("?", |id| id.run_id))),
        ("Site", Some("?")),
        ("Date", Some("????.??.??")),
        ("Round", Some(round.as_deref().unwrap_or("?"))),
        ("White", Some(game.players.red)),
        ("Black", Some(game.players.yellow)),
        ("Result", Some(result)),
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
