//! Imports run one way, in the order of the table in `docs/architecture.md`.

use std::fs::read_to_string;

use crate::support::repo;

#[test]
fn a_module_imports_only_from_those_before_it() {
    let page = read_to_string(repo("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Modules"))
        .take_while(|line| line.starts_with('|'));
    let order: Vec<_> = rows
        .flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2))
        .collect();
    let place = |module: &str| {
        order
            .iter()
            .position(|&listed| listed == module)
            .unwrap_or_else(|| panic!("the table lacks `{module}`"))
    };

    let source = repo("src");
    let pattern = format!(
        "{}/**/*.rs",
        glob::Pattern::escape(source.to_str().unwrap())
    );
    let mut imports = 0;
    for path in glob::glob(&pattern).unwrap().flatten() {
        let file = path.strip_prefix(&source).unwrap().to_str().unwrap();
        if file.contains("test") || ["lib.rs", "main.rs"].contains(&file) {
            continue;
        }
        let own = place(file.split(['/', '.']).next().unwrap());
        let text = read_to_string(&path).unwrap();
        for rest in text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .split("crate::")
            .skip(1)
        {
            let group = rest
                .strip_prefix('{')
                .map(|group| group.split('}').next().unwrap());
            for import in group.map_or(vec![rest], |group| group.split(',').collect()) {
                let module = import
                    .trim()
                    .split(|c: char| !c.is_ascii_lowercase())
                    .next()
                    .unwrap();
                assert!(
                    ["testing", "util"].contains(&module) || place(module) <= own,
                    "{file} imports `{module}`"
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 100);
}
