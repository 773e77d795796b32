//! Times `fourney analyze`, and counts the moves that `builtin:perfect` proves.
//!
//! `cargo bench --bench analyze -- [PAIRS] [OTHER]`, where OTHER is another build of fourney to
//! measure beside this one. The benchmark fails if the two grade a game differently.

#![expect(clippy::print_stdout, reason = "the figures are this program's result")]

#[cfg(unix)]
mod measure;

#[cfg(unix)]
fn main() {
    let mut arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let pairs = arguments
        .next()
        .map_or(500, |word| word.parse().expect("PAIRS is a number"));
    measure::compare(pairs, arguments.next().as_deref());
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark needs the CPU clocks of Unix.");
}
