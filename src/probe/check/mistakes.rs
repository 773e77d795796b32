//! Recognising the classic mistakes behind a bad answer, by experiments on fresh processes.

use std::time::Duration;

use super::finding::{Mistake, Verdict};
use super::subject::{Subject, request};
use crate::engine::{Context, Forfeit, Session, Transcript};
use crate::error::Result;
use crate::game::samples::leaving;
use crate::game::{Column, Grid, NotAMove, Notation};
use crate::model::{EngineSpec, Fault, MoveReport, Protocol};
use crate::probe::site_trial::{other_site, prefix_remedy};
use crate::protocol::{Dialect, Reply, Request, STRAY_OUTPUT_HINT, quote};

fn stray_output(evidence: &str) -> Verdict {
    let remedy = "print only the move, a single digit, to standard output; send anything else to \
                  standard error, or start its line with #";
    Verdict::of(Mistake::StrayOutput, evidence, remedy)
}

/// What the lines of `output` amount to, without comments and blank lines.
pub fn replies<'a>(spec: &EngineSpec, output: &'a [u8]) -> impl Iterator<Item = Reply> + use<'a> {
    let (dialect, grid) = (Dialect::of(spec), Grid::new(spec.rules));
    let lines = output.split(|&byte| byte == b'\n');
    lines
        .map(move |line| dialect.read(line, &grid, &mut MoveReport::default()))
        .filter(|&heard| heard != Reply::Nothing)
}

/// The mistake behind `forfeit`, if it is a classic one.
pub fn recognise(subject: &Subject, forfeit: &Forfeit, asked: &Request) -> Result<Option<Verdict>> {
    let spec = &subject.spec;
    if spec.protocol == Protocol::Line || spec.protocol.is_site() {
        let verdict = unnamed_site(spec, &subject.context)?;
        if verdict.is_some() || spec.protocol.is_site() {
            return Ok(verdict);
        }
    }
    if spec.protocol == Protocol::Kaggle || matches!(forfeit.fault, Fault::Timeout | Fault::Memory)
    {
        return Ok(None);
    }
    let is_line = spec.protocol == Protocol::Line;
    if is_line && forfeit.fault == Fault::Protocol {
        let detail = forfeit.detail.trim_end_matches(STRAY_OUTPUT_HINT);
        let evidence = format!("it {detail}");
        return Ok(Some(stray_output(&evidence)));
    }
    // A number printed for debugging passes for a move, and often for an illegal one.
    if is_line && forfeit.fault == Fault::Illegal {
        let lines = |times| {
            let output = output_for(subject, std::iter::repeat_n(*asked, times), |_| false);
            output.map(|output| replies(spec, &output).count())
        };
        if lines(2)? > lines(1)? + 1 {
            let evidence = "it prints more than one line for a request";
            return Ok(Some(stray_output(evidence)));
        }
    }
    if let Some(verdict) = other_notation(spec, &subject.context, subject.patience)? {
        return Ok(Some(verdict));
    }
    let can_be_shifted = spec.notation == Notation::FromOne && forfeit.fault == Fault::Illegal;
    if !can_be_shifted || !ever_says_zero(subject, asked)? {
        return Ok(None);
    }
    let evidence = "it replies `0` at times";
    let width = spec.rules.width();
    let remedy = format!("columns are 1 to {width}, so add 1 to the index that it prints");
    Ok(Some(Verdict::of(Mistake::CountsFromZero, evidence, remedy)))
}

/// An engine that speaks the protocol of a site, and was spoken to in another.
pub fn unnamed_site(spec: &EngineSpec, context: &Context) -> Result<Option<Verdict>> {
    Ok(other_site(spec, context)?.map(|site| speaks(spec, site)))
}

/// An engine that answers in `protocol`, and was spoken to in another.
pub fn speaks(spec: &EngineSpec, protocol: Protocol) -> Verdict {
    let evidence = format!("it speaks `{}`", protocol.name());
    wrong_protocol(spec, &evidence, protocol, &spec.command_line())
}

/// `evidence` shows that the engine should be entered as `command` in `protocol`.
pub fn wrong_protocol(
    spec: &EngineSpec,
    evidence: &str,
    protocol: Protocol,
    command: &str,
) -> Verdict {
    Verdict::of(
        Mistake::WrongProtocol,
        &format!(
            "{evidence}, but was spoken to in `{}`",
            spec.protocol.name()
        ),
        prefix_remedy(protocol, command),
    )
}

/// An engine that only ever prints sentences, such as `I play 4`.
pub fn wordy_reply(spec: &EngineSpec, heard: &str) -> Option<Verdict> {
    let last = heard.lines().rfind(|line| !line.trim().is_empty())?;
    let is_text = replies(spec, last.as_bytes()).eq([Reply::NotAMove(NotAMove::Text)]);
    (spec.protocol == Protocol::Line && is_text).then(|| {
        let evidence = format!(
            "it printed {}, and never a bare column",
            quote(last.as_bytes())
        );
        stray_output(&evidence)
    })
}

/// What a fresh process prints when it is sent all of `requests` at once.
fn output_for(
    subject: &Subject,
    requests: impl Iterator<Item = Request>,
    enough: impl Fn(&[u8]) -> bool,
) -> Result<Vec<u8>> {
    let (spec, dialect) = (&subject.spec, Dialect::of(&subject.spec));
    let mut input = dialect
        .hello()
        .map_or(Vec::new(), |hello| hello.send.into());
    for request in requests {
        dialect.write_request(&request, spec.limits.timeout, &mut input);
    }
    Ok(Transcript::take(spec, &subject.context, &input, subject.patience, enough)?.output)
}

/// Another notation in which the engine finds every only legal column.
pub fn other_notation(
    spec: &EngineSpec,
    context: &Context,
    patience: Duration,
) -> Result<Option<Verdict>> {
    for notation in Notation::ALL.into_iter().filter(|&it| it != spec.notation) {
        let other = EngineSpec {
            notation,
            startup: patience,
            ..spec.clone()
        };
        if finds_every_column(other, context)? {
            let (name, given) = (notation.name(), spec.notation.name());
            let mistake = match notation {
                Notation::FromZero => Mistake::CountsFromZero,
                _ => Mistake::WrongNotation,
            };
            return Ok(Some(Verdict::of(
                mistake,
                &format!("it plays legally in notation {name}, but not in {given}"),
                format!(
                    "add `--set notation={name}`, or make it read and write columns as {given}"
                ),
            )));
        }
    }
    Ok(None)
}

/// Whether the engine names each column when that is the only legal one.
fn finds_every_column(spec: EngineSpec, context: &Context) -> Result<bool> {
    let (rules, patience) = (spec.rules, spec.startup);
    let mut session = Session::new(spec, context)?;
    let mut has_found = session.restart()?.is_ok();
    for request in rules.columns().map(|open| request(leaving(rules, open))) {
        has_found = has_found && session.ask(&request, patience)?.is_ok();
    }
    Ok(has_found)
}

/// Asks again, and then with only the first column open, often enough for an engine that plays by
/// chance.
fn ever_says_zero(subject: &Subject, asked: &Request) -> Result<bool> {
    let moves = leaving(subject.spec.rules, Column::ALL[0]);
    let forced = (0..100).map(move |seed| Request {
        seed,
        ..request(moves)
    });
    let requests = std::iter::once(*asked).chain(forced);
    let is_zero = |line: &str| line.split_whitespace().find(|&it| it != "bestmove") == Some("0");
    let says_zero = |output: &[u8]| String::from_utf8_lossy(output).lines().any(is_zero);
    Ok(says_zero(&output_for(subject, requests, says_zero)?))
}
