use std::time::Duration;

use super::*;
use crate::game::{Column, NotAMove, Notation, Position};
use crate::storage::schema::{MoveReport, Protocol};

const LINE: Dialect = Dialect {
    protocol: Protocol::Line,
    notation: Notation::FromOne,
    send_movetime: false,
};
const UGI: Dialect = Dialect {
    protocol: Protocol::Ugi,
    notation: Notation::Letters,
    ..LINE
};
const UCI: Dialect = Dialect {
    protocol: Protocol::Uci,
    notation: Notation::Drops,
    ..LINE
};

fn asked(dialect: Dialect) -> String {
    let request = Request {
        moves: "445".parse().unwrap(),
        budget: Some(Duration::from_micros(10)),
        clock: Some("1900ms+20ms".parse().unwrap()),
        opponent_clock: Some("3+0".parse().unwrap()),
        seed: 9,
        ..Request::default()
    };
    let mut out = Vec::new();
    dialect.write_request(&request, Duration::ZERO, &mut out);
    String::from_utf8(out).unwrap()
}

fn heard(dialect: Dialect, lines: &str) -> (Reply, String) {
    let mut report = MoveReport::default();
    let heard: Vec<_> = lines
        .split('\n')
        .map(|line| dialect.read(line.as_bytes(), &Position::default(), &mut report))
        .collect();
    (
        heard[heard.len() - 1],
        serde_json::to_string(&report).unwrap(),
    )
}

#[test]
fn requests_are_spelt_as_each_protocol_has_them() {
    assert_eq!(
        asked(LINE),
        "445 budget=1 clock=1900 inc=20 oppclock=3000 seed=9\n"
    );
    assert_eq!(
        asked(UGI),
        "position startpos moves d d e\ngo p1time 3000 p2time 1900 p1inc 0 p2inc 20\n"
    );
    assert_eq!(
        asked(UCI),
        "position startpos moves P@d1 P@d2 P@e1\ngo wtime 3000 btime 1900 winc 0 binc 20\n"
    );
    assert!(
        asked(Dialect {
            send_movetime: true,
            ..UCI
        })
        .ends_with("\ngo movetime 1\n")
    );
}

#[test]
fn a_line_reply_keeps_what_the_engine_said() {
    let (column, report) = heard(LINE, " 6  score=-1.5 depth=9 nodes=x proven=0 # sure\r");
    assert_eq!(column, Reply::Move(Column::ALL[5]));
    assert_eq!(
        report,
        r#"{"score":-1.5,"depth":9,"other":{"nodes":"x","proven":"0"}}"#
    );
    assert_eq!(heard(LINE, "  #4").0, Reply::Nothing);
    assert_eq!(
        heard(LINE, "3 columns left").0,
        Reply::NotAMove(NotAMove::Text)
    );
}

#[test]
fn the_last_word_on_the_best_line_wins() {
    let (column, report) = heard(
        UGI,
        "info depth 1 score cp 5 nodes 7\ninfo depth 2 multipv 1 score mate -3 pv d\n\
         info depth 2 multipv 2 score cp 9\ninfo string depth 99\nhello\nbestmove d ponder c",
    );
    assert_eq!(
        (column, report.as_str()),
        (
            Reply::Move(Column::ALL[3]),
            r#"{"mate":-3,"depth":2,"nodes":7}"#
        )
    );
    assert_eq!(
        heard(UCI, "bestmove (none)").0,
        Reply::NotAMove(NotAMove::NoSuchColumn)
    );
}
