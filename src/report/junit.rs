//! JUnit XML, which CI systems show as test results.

use std::io::{self, Write};

use super::conclusion::conclusion;
use super::{sections, text, words};
use crate::standings::{Summary, Verdict};
use crate::util::text::printable_lines;

struct Case {
    name: String,
    /// The element that says what went wrong, and its message.
    problem: Option<(&'static str, String)>,
}

/// A gate is one test case. Any other run has a case for each engine, which fails if it forfeited
/// or was left out.
fn cases(summary: &Summary) -> Vec<Case> {
    if let Some(gate) = &summary.gate {
        let element = match gate.verdict {
            Verdict::Pass => None,
            Verdict::Fail => Some("failure"),
            Verdict::Inconclusive => Some("skipped"),
            Verdict::Void => Some("error"),
        };
        let problem = element.map(|element| (element, conclusion(summary)));
        return vec![Case {
            name: format!("{} against {}", gate.candidate, gate.base),
            problem,
        }];
    }
    let cases = summary.engines.iter().map(|engine| Case {
        name: format!("{} forfeits no game", engine.name),
        problem: (engine.forfeits > 0)
            .then(|| ("failure", words::forfeits(&engine.forfeits_by_kind))),
    });
    let excluded = summary.excluded.iter().map(|entry| Case {
        name: format!("{} can {}", entry.name, entry.stage.name()),
        problem: Some(("failure", entry.reason.clone())),
    });
    cases.chain(excluded).collect()
}

pub fn write(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let cases = cases(summary);
    let with = |element| {
        cases
            .iter()
            .filter(|case| {
                case.problem
                    .as_ref()
                    .is_some_and(|problem| problem.0 == element)
            })
            .count()
    };
    let totals = format!(
        r#"tests="{}" failures="{}" errors="{}""#,
        cases.len(),
        with("failure"),
        with("error")
    );
    let class = if summary.gate.is_some() {
        "fourney.gate"
    } else {
        "fourney.run"
    };
    let suite = escape(summary.name.as_deref().unwrap_or(class));

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="fourney" {totals}>"#)?;
    writeln!(
        out,
        r#"  <testsuite name="{suite}" {totals} skipped="{}">"#,
        with("skipped")
    )?;
    for case in &cases {
        writeln!(
            out,
            r#"    <testcase classname="{class}" name="{}">"#,
            escape(&case.name)
        )?;
        if let Some((element, message)) = &case.problem {
            writeln!(
                out,
                r#"      <{element} message="{0}">{0}</{element}>"#,
                escape(message)
            )?;
        }
        writeln!(out, "    </testcase>")?;
    }
    writeln!(
        out,
        "    <system-out>{}</system-out>",
        escape(&text::render(&sections::of(summary)))
    )?;
    writeln!(out, "  </testsuite>\n</testsuites>")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable_lines(text).chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '"' => escaped += "&quot;",
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(c),
        }
    }
    escaped
}
