//! A run's analysis, applied to its games as they go by.

use super::{Analysis, AnalysisSummary, GradedGame};
use crate::error::Result;
use crate::events::Notice;
use crate::model::GameRecord;
use crate::store::Run;

/// It grades nothing unless there is a single run, and that has been analysed.
pub struct Grading {
    graded: Option<(Analysis, AnalysisSummary)>,
    /// What is wrong with the analysis.
    pub notice: Option<Notice>,
}

impl Grading {
    pub fn of(runs: &[Run]) -> Result<Self> {
        let (mut graded, mut notice) = (None, None);
        if let [run] = runs
            && let Some(analysis) = Analysis::read(run)?
        {
            notice = analysis.notice(run);
            graded = Some((analysis, AnalysisSummary::new(run)));
        }
        Ok(Self { graded, notice })
    }

    /// Counts a game and returns its grades, if the analysis has it.
    pub fn add(&mut self, record: Option<&GameRecord>) -> Option<GradedGame> {
        let (analysis, summary) = self.graded.as_mut()?;
        summary.grade(analysis, record?)
    }

    /// The same without counting it.
    pub fn grades(&self, record: Option<&GameRecord>) -> Option<GradedGame> {
        self.graded.as_ref()?.0.of(record?)
    }

    /// Of the games so far.
    pub fn summary(&self) -> Option<&AnalysisSummary> {
        self.graded.as_ref().map(|(_, summary)| summary)
    }
}
