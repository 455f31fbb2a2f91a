//! What a comment says, as data. `ci` saves it and `comment --report` reads it back, from a run that
//! a fork may control: so it holds plain text only, which is escaped when it is rendered.

mod build;
mod changes;
pub mod loosening;
mod proofs;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::engine::check::Outcome;
use crate::engine::status::features::FeatureNames;
use crate::error::{Context, Error, Result};
use crate::model::finding::Verdict;
use crate::model::rule::Severity;
use crate::report::changes::{Affected, IdChange};
use crate::report::json;
use crate::report::sheet::Sheet;

/// Fields may be added within a version if they have a default, but never removed or changed.
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 64 * 1024 * 1024;

#[derive(Serialize, Deserialize)]
pub struct Digest {
    pub verdict: Verdict,
    /// What was read, and against what.
    pub scope: String,
    /// Worth a first comment: the change touches an artifact, or code that serves one.
    pub is_news: bool,
    pub pull_request: Option<u64>,
    #[serde(default)]
    pub notes: Vec<String>,
    /// How each rule came out, for whoever reads the saved report.
    #[serde(default)]
    pub checks: BTreeMap<String, Outcome>,
    /// Worst first.
    #[serde(default)]
    pub findings: Vec<SavedFinding>,
    /// The findings that concern a security review, of which nothing more is said.
    #[serde(default)]
    pub withheld: Vec<Weight>,
    #[serde(default)]
    pub transitions: Vec<Transition>,
    #[serde(default)]
    pub ids: Vec<IdChange>,
    /// The criteria that kept their text, and whose tests came, went or fail.
    #[serde(default)]
    pub proofs: Vec<ProofChange>,
    /// How the change makes the configuration more lenient.
    #[serde(default)]
    pub loosenings: Vec<String>,
    /// The findings that would be reported but for that.
    #[serde(default)]
    pub suppressed: Vec<SavedFinding>,
    #[serde(default)]
    pub tables: Vec<StatusSheet>,
    #[serde(default)]
    pub affected: Vec<Affected>,
    #[serde(default)]
    pub names: FeatureNames,
    /// Those whose documents or tests the change touches. Earlier releases did not save them.
    pub features: Option<Vec<TouchedFeature>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Weight {
    pub severity: Severity,
    pub new: bool,
    pub counted: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SavedFinding {
    pub rule: String,
    #[serde(flatten)]
    pub weight: Weight,
    pub path: String,
    pub line: usize,
    /// A commit that has the file just as it was checked.
    pub commit: Option<String>,
    pub message: String,
    pub help: Option<String>,
    pub waiver_hint: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Transition {
    /// The TRD's slug, or the feature.
    pub scope: String,
    pub id: String,
    pub description: String,
    pub from: String,
    pub to: String,
}

#[derive(Serialize, Deserialize)]
pub struct ProofChange {
    pub path: String,
    pub id: String,
    /// With the earlier one, where that was another.
    pub proof: String,
    pub why: String,
}

#[derive(Serialize, Deserialize)]
pub struct TouchedFeature {
    pub name: String,
    /// How far its criteria are proven.
    pub tally: String,
}

#[derive(Serialize, Deserialize)]
pub struct StatusSheet {
    pub touched: bool,
    pub sheet: Sheet,
}

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    reqgate_report: u32,
    #[serde(flatten)]
    content: T,
}

/// How many findings there are of each kind.
#[derive(Default)]
pub struct Counts {
    pub critical: usize,
    pub major: usize,
    pub nits: usize,
    pub existing: usize,
}

impl Counts {
    pub fn of(weights: impl IntoIterator<Item = Weight>) -> Self {
        let mut counts = Self::default();
        for weight in weights {
            *match weight.severity {
                _ if !weight.counted => &mut counts.existing,
                Severity::Critical => &mut counts.critical,
                Severity::Major => &mut counts.major,
                Severity::Nit => &mut counts.nits,
            } += 1;
        }
        counts
    }
}

impl Digest {
    pub fn counts(&self) -> Counts {
        let shown = self.findings.iter().map(|entry| entry.weight);
        Counts::of(shown.chain(self.withheld.iter().copied()))
    }

    pub fn to_json(&self) -> String {
        json::pretty(&Saved { reqgate_report: VERSION, content: self })
    }

    pub fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            reqgate_report: u32,
        }
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path);
        file.and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .context(format_args!("cannot read {}", path.display()))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::new(format!("{} is too large for a report", path.display())));
        }
        let doing = format!("{} is not a report that `reqgate ci` saved", path.display());
        let version = serde_json::from_slice::<Version>(&bytes).context(&doing)?.reqgate_report;
        if version > VERSION {
            return Err(Error::new(format!("{} is a version {version} report", path.display()))
                .help("post it with the release of reqgate that saved it, or a later one"));
        }
        serde_json::from_slice(&bytes).context(doing)
    }
}
