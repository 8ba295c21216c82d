//! Imports point down the layers that `src/lib.rs` lists.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use fancy_regex::Regex;

/// How far below the top each module lies. Modules with no blank line between them are one layer.
fn depths() -> HashMap<&'static str, usize> {
    let declared = |line: &'static str| {
        line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')
    };
    let mut depths = HashMap::new();
    let lines: Vec<_> = include_str!("../src/lib.rs").lines().collect();
    for (depth, layer) in lines.split(|line| line.is_empty()).enumerate() {
        depths.extend(layer.iter().copied().filter_map(declared).map(|module| (module, depth)));
    }
    depths
}

/// The first word of each path that follows `crate::`, also where several are grouped in braces.
fn imports(code: &str) -> Vec<&str> {
    let paths = Regex::new(r"\bcrate::(?:\{([^;]*)\};|(\w+))").unwrap();
    let lists = paths.captures_iter(code).map(|found| {
        let found = found.unwrap();
        found.get(1).or(found.get(2)).unwrap().as_str()
    });
    lists
        .flat_map(|list| list.split(','))
        .filter_map(|path| path.trim().split("::").next())
        .collect()
}

#[test]
fn each_module_uses_only_the_layers_below_it() {
    let (depths, root) = (depths(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let (mut downward, mut wrong) = (0, vec![]);
    for (&module, depth) in &depths {
        let folder = Some(root.join(module)).filter(|folder| folder.is_dir());
        for entry in ignore::Walk::new(folder.unwrap_or(root.join(module).with_extension("rs"))) {
            let path = entry.unwrap().into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            for used in imports(&fs::read_to_string(&path).unwrap()) {
                match depths.get(used).filter(|_| used != module) {
                    Some(other) if other > depth => downward += 1,
                    Some(_) => wrong.push(format!("{} uses `{used}`", path.display())),
                    None => {}
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(downward > 0, "no imports were found");
}

/// So that a tool can find files and components without running code.
#[test]
fn project_lies_below_all_that_runs_code() {
    let depths = depths();
    for runner in ["server", "interpreter", "database"] {
        assert!(depths["project"] > depths[runner], "`project` may use `{runner}`");
    }
}

#[test]
fn imports_are_found_in_every_form() {
    let code = "use crate::a::X; use crate::{b, c::Y}; fn f() { crate::d::g() }";
    assert_eq!(imports(code), ["a", "b", "c", "d"]);
}
