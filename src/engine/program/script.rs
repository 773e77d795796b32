//! Following the paths that code has in quotes.

use std::path::Path;

use super::kind::{self, Language};
use super::search::{Search, quoted};

const JAVASCRIPT_ENDINGS: &[&str] = &[
    "",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".json",
    ".node",
    "/index.js",
    "/index.ts",
];

/// Takes in the code that the file at `path` loads or runs by name.
pub fn follow(search: &mut Search, path: &Path, language: Language, text: &str) {
    let folder = search.folder_of(path);
    let is_comment = |line: &str| ["# ", "//", "-- "].iter().any(|it| line.starts_with(it));
    let lines = || text.lines().filter(|line| !is_comment(line.trim_start()));
    let mut first_words = lines().flat_map(quoted).flat_map(|it| it.split(' ').next());
    // `go` is more often the protocol's word.
    let compiles = first_words.any(|word| word != "go" && kind::is_compiler(word));
    for line in lines() {
        let imports = ["require", "import", "from "]
            .iter()
            .any(|it| line.contains(it));
        for name in quoted(line).filter(|name| !name.contains(' ')) {
            match language {
                Language::JavaScript if imports && name.starts_with('.') => {
                    import_javascript(search, &folder, name);
                }
                Language::Other if imports && !name.starts_with('/') => {
                    let name = name.trim_start_matches("./");
                    let extension = kind::extension(path);
                    search.add(&folder.join(format!("{name}.{extension}")));
                }
                _ => {}
            }
            if name.contains(['.', '/']) {
                add_code(search, &folder, name, compiles);
            }
        }
    }
    if language == Language::JavaScript {
        // It says whether a `.js` file is a module.
        search.add(&folder.join("package.json"));
    }
}

fn import_javascript(search: &mut Search, folder: &Path, name: &str) {
    let whole = JAVASCRIPT_ENDINGS.iter().map(|end| format!("{name}{end}"));
    // TypeScript imports a file by the name of its translation.
    let source = name.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
    whole
        .chain(source)
        .any(|name| search.add(&folder.join(name)));
}

/// Takes in `name` if it is code, in a script's `folder` or the working one. What a script that
/// `compiles` has built is its output.
pub fn add_code(search: &mut Search, folder: &Path, name: &str, compiles: bool) {
    // A leading `/` is most often what follows the script's own folder.
    let paths = [folder.join(name.trim_start_matches('/')), name.into()];
    let is_system = |path: &Path| {
        ["/usr", "/bin", "/lib"]
            .iter()
            .any(|it| path.starts_with(it))
    };
    for path in paths {
        let is_code = match kind::extension(&path) {
            "class" => !compiles,
            _ if Language::of_file(&path).is_some() => true,
            _ => !compiles && !is_system(&path) && kind::is_product(&search.locate(&path)),
        };
        if is_code && !kind::is_interpreter(name) && search.add(&path) {
            return;
        }
    }
}
