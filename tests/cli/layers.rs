//! Each folder of src/ uses only those before it, and only two of them name a format.

use std::path::Path;

use crate::harness::SOURCE;

const LAYERS: [&str; 10] =
    ["error", "text", "git", "model", "stability", "formats", "engine", "report", "host", "hook"];

/// Each file below src/`folder`, with the paths that it names from the crate's root.
fn uses(folder: &str) -> Vec<(String, Vec<String>)> {
    let root = Path::new(SOURCE).join("src");
    let entries = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let own = entries
        .filter(|path| path.is_file() && path.with_extension("").starts_with(root.join(folder)));
    own.map(|file| {
        let text = std::fs::read_to_string(&file).unwrap();
        (file.display().to_string(), text.split("crate::").skip(1).flat_map(paths).collect())
    })
    .collect()
}

/// `a::{b, c::D}` gives `a::b` and `a::c::D`. Only the first two segments matter here.
fn paths(after: &str) -> Vec<String> {
    let plain = |text: &str| {
        text.trim()
            .chars()
            .take_while(|c| c.is_alphanumeric() || "_:".contains(*c))
            .collect::<String>()
    };
    let start = plain(after);
    match after[start.len()..].strip_prefix('{') {
        Some(group) => group
            .split(';')
            .next()
            .unwrap()
            .split(',')
            .map(|part| start.clone() + &plain(part))
            .collect(),
        None => vec![start],
    }
}

#[test]
fn no_layer_uses_a_later_one() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let files = uses(layer);
        assert!(!files.is_empty(), "{layer} is gone");
        for (file, paths) in files {
            let mut used = paths.iter().filter_map(|path| path.split("::").next());
            let later = used.find(|name| *name == "cli" || LAYERS[index + 1..].contains(name));
            assert_eq!(later, None, "in {file}");
        }
    }
}

#[test]
fn only_formats_and_the_command_line_name_a_format() {
    let is_format = |name: &str| {
        // Source files and test reports are no documents, and the engine loads them on demand.
        !["shared", "code", "junit"].contains(&name)
            && !name.is_empty()
            && Path::new(SOURCE).join("src/formats").join(name).is_dir()
    };
    for (file, paths) in
        LAYERS.iter().filter(|layer| **layer != "formats").flat_map(|layer| uses(layer))
    {
        let mut named =
            paths.iter().filter_map(|path| path.strip_prefix("formats::")?.split("::").next());
        assert_eq!(named.find(|name| is_format(name)), None, "in {file}");
    }
}
