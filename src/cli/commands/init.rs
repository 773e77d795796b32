//! `fourney init`.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::scaffold::{Language, Starter};
use crate::cli::ui::output;
use crate::error::Result;
use crate::os;
use crate::util::text::printable;

/// Start a bot: write a starter, a configuration and a CI workflow
///
/// A file that is already there is left as it is.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney init python my-bot
  fourney init rust")]
pub struct Args {
    /// The starter's language
    #[arg(ignore_case = true)]
    language: Language,
    /// The folder to write into, made if need be
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let starter = args.language.starter();
    let files = starter.write(&args.dir)?;
    let next = next_commands(&starter, &args.dir);
    if args.json {
        let names = |created| {
            let alike = files.iter().filter(|file| file.created == created);
            alike.map(|file| file.name).collect::<Vec<_>>()
        };
        output::print_json(&json!({"created": names(true), "kept": names(false), "next": next}))?;
        return Ok(Exit::Done);
    }
    output::stream(|out| {
        for file in &files {
            match file.created {
                true => writeln!(out, "created {}", file.name)?,
                false => writeln!(out, "kept    {} (it already exists)", file.name)?,
            }
        }
        writeln!(out, "\nNext:")?;
        for command in &next {
            writeln!(out, "  {}", printable(command))?;
        }
        writeln!(out, "\nThen improve `choose` in {}.", starter.source)?;
        writeln!(
            out,
            "For GitHub, fill in FOURNEY_SOURCE in .github/workflows/strength.yml."
        )
    })?;
    Ok(Exit::Done)
}

fn next_commands(starter: &Starter, dir: &Path) -> Vec<String> {
    let enter = (dir != Path::new(".")).then(|| {
        let dir = dir.to_string_lossy();
        let end_of_flags = if dir.starts_with('-') { "-- " } else { "" };
        format!("cd {end_of_flags}{}", os::quote(&dir))
    });
    let check = format!("fourney check {}", os::quote(starter.command));
    enter
        .into_iter()
        .chain(starter.build.clone())
        .chain([check, "fourney run fourney.toml".into()])
        .collect()
}
