// The hidden first line of each doctest that plays games. Cargo builds no executable for doctests,
// so the doctest's own plays the bundled bots, from a temporary folder that is on the PATH.
{
    if std::env::args().len() > 1 {
        let failed = fourney::main() != std::process::ExitCode::SUCCESS;
        std::process::exit(failed.into());
    }
    let folder = tempfile::tempdir().unwrap();
    let fourney = folder.path().join("fourney").with_extension(std::env::consts::EXE_EXTENSION);
    std::fs::copy(std::env::current_exe().unwrap(), fourney).unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::iter::once(folder.path().to_owned()).chain(std::env::split_paths(&path));
    // SAFETY: a doctest has a process to itself, with one thread so far.
    unsafe { std::env::set_var("PATH", std::env::join_paths(path).unwrap()) };
    folder
}
