//! The `fourney` command.

fn main() -> std::process::ExitCode {
    fourney::main()
}
