//! What must hold of our parsers for any bytes at all. The fuzzer in `tests/fuzz` calls these with
//! inputs of its own making, and the tests below with seeded ones.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::engine::protocol::{Dialect, Reply};
use crate::game::clock::{Clock, Limits, TimeControl, TimeLimit, parse_duration};
use crate::game::{Moves, Notation, Position};
use crate::report;
use crate::results::standings::Tally;
use crate::storage::schema::{GameRecord, MoveReport, Protocol};
use crate::storage::{JOURNAL, Run};

/// Whatever an engine prints leaves a report that the journal can hold, and a short message.
pub fn reply(data: &[u8]) {
    for protocol in Protocol::ALL {
        for notation in Notation::ALL {
            let dialect = Dialect {
                protocol,
                notation,
                send_movetime: false,
            };
            let mut report = MoveReport::default();
            for line in data.split(|&byte| byte == b'\n') {
                if let Reply::NotAMove(why) = dialect.read(line, &Position::default(), &mut report)
                {
                    assert!(dialect.refuse(line, why).1.len() < 600);
                }
            }
            let json = serde_json::to_string(&report).unwrap();
            assert_eq!(serde_json::from_str::<MoveReport>(&json).unwrap(), report);
        }
    }
}

/// A move list that is accepted has a move for every digit, and reads back.
pub fn move_list(data: &[u8]) {
    if let Ok(moves) = String::from_utf8_lossy(data).parse::<Moves>() {
        assert_eq!(
            moves.len(),
            data.iter().filter(|byte| byte.is_ascii_digit()).count()
        );
        assert_eq!(moves.to_string().parse(), Ok(moves));
        assert_eq!(moves.pack().unpack(), moves);
    }
}

/// A time control that is accepted reads back, and lasts a game without overflow.
pub fn time_control(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let margin = parse_duration(&text).unwrap_or_default();
    if let Ok(control) = text.parse::<TimeControl>() {
        assert_eq!(control.to_string().parse::<TimeControl>().unwrap(), control);
        let mut clock = Clock::start(Limits {
            time: Some(TimeLimit::Clock(control)),
            margin,
            ..Limits::default()
        });
        for plies in 0..42 {
            assert!(clock.budget(plies).unwrap() <= clock.deadline());
            clock.charge(Duration::ZERO);
        }
    }
}

/// A journal is refused or gives sound records and figures. `scratch` is a folder to write it in.
pub fn journal(data: &[u8], scratch: &Path) {
    let manifest = serde_json::from_str(include_str!("../tests/data/runs/v1/run.json")).unwrap();
    let run = Run {
        dir: scratch.to_owned(),
        manifest,
    };
    fs::write(scratch.join(JOURNAL), data).unwrap();
    let mut tally = Tally::new(&run.manifest);
    for record in run.games().unwrap().flatten() {
        let line = serde_json::to_string(&record).unwrap();
        assert_eq!(serde_json::from_str::<GameRecord>(&line).unwrap(), record);
        tally.add(&record);
    }
    let conclusion = report::conclusion(&tally.summary());
    assert!(
        !conclusion.contains("NaN") && !conclusion.contains("inf"),
        "{conclusion}"
    );
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::string::bytes_regex;

    use crate::testing::seeded;

    const JOURNAL: &[u8] = include_bytes!("../tests/data/runs/v1/games.jsonl");

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn replies(data in bytes_regex("(info|bestmove|[0-9]|#|P@d1|)( |=|score|depth|cp|mate|nan|1e999|-|[0-9]{1,25}|(?s-u:.)){0,40}").unwrap()) {
            super::reply(&data);
        }

        #[test]
        fn move_lists(data in bytes_regex("[1-7 ,;\n]{0,50}[0-9é\\-]?").unwrap()) {
            super::move_list(&data);
        }

        #[test]
        fn time_controls(data in bytes_regex("[0-9.e]{1,22}(ms|s|m|h|ns|y|)(\\+[0-9.\\-]{0,5}(ms|s|))?").unwrap()) {
            super::time_control(&data);
        }

        #[test]
        fn journals(at: Index, removed in 0..3_usize, added in bytes_regex("[0-9]{0,20}|(?s-u:.)").unwrap(), end: Index) {
            let (mut data, at) = (JOURNAL.to_vec(), at.index(JOURNAL.len() - removed));
            data.splice(at..at + removed, added);
            data.truncate(at + end.index(data.len()));
            super::journal(&data, tempfile::tempdir().unwrap().path());
        }
    }
}
