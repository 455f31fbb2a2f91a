//! The fingerprint that ties a waiver to one wording. Users store it, so what goes into it is fixed.

use rustc_hash::FxHashMap;

use super::waivers::WaivedId;
use crate::formats::Project;
use crate::index::scope::Item;
use crate::model::finding::Finding;
use crate::text::prose::{join, one_line};
use crate::text::source::Location;

/// Hexadecimal digits: too many for another wording to match by chance.
const LENGTH: usize = 16;

pub struct Wordings<'a> {
    /// For each file, as the pattern that names it alone, the places of its scopes in `scopes`.
    files: FxHashMap<String, Vec<usize>>,
    scopes: Vec<FxHashMap<WaivedId, Vec<Item<'a>>>>,
}

impl<'a> Wordings<'a> {
    pub fn of(project: &'a Project) -> Self {
        let (mut files, mut scopes) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for scope in &project.scopes {
            for own in &scope.documents {
                files.entry(globset::escape(own.path())).or_default().push(scopes.len());
            }
            let mut items: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for item in scope.items() {
                items.entry(WaivedId::of(item.id().as_str())).or_default().push(item);
            }
            scopes.push(items);
        }
        Self { files, scopes }
    }

    /// `None` when the file's scope defines none of these IDs.
    pub fn defined(&self, pattern: &str, ids: &[String]) -> Option<String> {
        let scopes = self.files.get(pattern)?;
        let find = |id: &String| {
            scopes.iter().find_map(|&scope| self.scopes[scope].get(&WaivedId::of(id)))
        };
        let items: Vec<_> = ids.iter().map(find).collect();
        let text = |item: &Item| {
            let priority = item.definition.priority.as_deref();
            one_line(&join(item.definition.statement().into_iter().chain(priority), " "))
        };
        let texts = items.iter().map(|own| join(own.iter().copied().flatten().map(text), "\t"));
        items.iter().any(Option::is_some).then(|| fingerprint(&join(texts, "\n")))
    }
}

/// For a finding about IDs that its file does not define, such as a citation of nothing.
pub fn of_line(finding: &Finding) -> String {
    let Location { source, span } = &finding.at;
    fingerprint(&one_line(source.line_text(span.start.min(source.text.len()))))
}

fn fingerprint(text: &str) -> String {
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha256);
    hasher.update(text.as_bytes());
    // Only SHA-1 can fail, on a text that was made to collide.
    hasher.try_finalize().map(|hash| hash.to_hex_with_len(LENGTH).to_string()).unwrap_or_default()
}
