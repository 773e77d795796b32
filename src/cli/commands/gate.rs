//! `fourney gate`

use crate::cli::exit::Exit;
use crate::cli::flags::{ENGINE_HELP, MatchFlags, given, switch};
use crate::cli::sitting;
use crate::error::Result;

const EXAMPLES: &str = "Exit code: 0 passed, 1 failed, 2 error or void test, 3 inconclusive.

Examples:
  fourney gate ./old ./new --depth 6
  fourney gate ./old ./new --improve --time 1s+10ms --max-time 20min
  fourney gate --base-ref main --build \"cargo build --release\" target/release/bot";

/// Test whether a candidate is weaker than its base, with the verdict in the exit code
#[derive(clap::Args)]
#[command(after_help = format!("{ENGINE_HELP}\n\n{EXAMPLES}"))]
pub struct Args {
    /// A configuration file, or the base and then the candidate
    #[arg(value_name = "CONFIG.toml | ENGINE")]
    entries: Vec<String>,
    #[command(flatten)]
    flags: MatchFlags,
    #[command(flatten)]
    test: TestFlags,
    #[command(flatten)]
    git: GitFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "From git, where one ENGINE serves for both sides")]
struct GitFlags {
    /// The base: a branch, a tag or a commit
    #[arg(long, value_name = "REF")]
    base_ref: Option<String>,
    /// The candidate [default: the working tree]
    #[arg(long, value_name = "REF")]
    candidate_ref: Option<String>,
    /// A shell command that builds the engine, run in a temporary checkout of each side
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// Bring a file or folder that git ignores into both checkouts; may be repeated
    #[arg(long, value_name = "PATH")]
    copy: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The test")]
struct TestFlags {
    /// Require a gain: the bounds 0 and 20
    #[arg(long)]
    improve: bool,
    /// A candidate this far ahead should fail [default: -20]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    elo0: Option<String>,
    /// A candidate this far ahead should pass [default: 0]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    elo1: Option<String>,
    /// The chance of a false pass [default: 0.05]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    alpha: Option<String>,
    /// The chance of a false fail [default: 0.05]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    beta: Option<String>,
    /// The scale of the bounds: logistic or normalized [default: logistic]
    #[arg(long)]
    model: Option<String>,
    /// Count the candidate's crashes and illegal moves as losses, not as a failed gate
    #[arg(long)]
    allow_forfeits: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (test, git) = (&args.test, &args.git);
    let mut builder = args.flags.builder(&args.entries)?;
    builder.set_gate(&given(&[
        ("improve", switch(test.improve)),
        ("elo0", test.elo0.as_deref()),
        ("elo1", test.elo1.as_deref()),
        ("alpha", test.alpha.as_deref()),
        ("beta", test.beta.as_deref()),
        ("model", test.model.as_deref()),
        ("allow-forfeits", switch(test.allow_forfeits)),
        ("base-ref", git.base_ref.as_deref()),
        ("candidate-ref", git.candidate_ref.as_deref()),
        ("build", git.build.as_deref()),
    ]))?;
    for path in &git.copy {
        builder.set_gate(&given(&[("copy", Some(path))]))?;
    }
    sitting::play(builder.into_gate()?, args.flags.json)
}
