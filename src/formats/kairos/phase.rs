//! The phases, and the front matter that each one writes.

use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    /// In the order in which they run, by the name of the file that each writes.
    Phase {
        Context = "00-context",
        Impact = "00b-impact",
        Triage = "00c-bug-triage",
        Interview = "00d-interview",
        Requirements = "01-requirements",
        Architecture = "02-architecture",
        Plan = "03-implementation-plan",
        Layer = "03-layer",
        Verify = "03-verify",
        Implementation = "03-implementation",
        Review = "04-review",
        Security = "04b-security-review",
        Tests = "05-test-verification",
        Qa = "05b-qa-plan",
        Release = "06-deployment-plan",
        Documentation = "06b-documentation",
        Retrospective = "07-retrospective",
        Debt = "_tech-debt",
        Advisory = "_improvement-advisory",
    }
}

vocabulary! {
    Effort { SimpleFix = "simple_fix", Medium = "medium", SignificantRework = "significant_rework" }
}

impl Effort {
    pub fn mode(self) -> &'static str {
        match self {
            Self::SimpleFix => "Lean",
            Self::Medium => "Trimmed",
            Self::SignificantRework => "Full",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum ValueShape {
    Any,
    Word(&'static str),
    OneOf(&'static [&'static str]),
    ListOf(&'static [&'static str]),
    YesNo,
    Count,
    /// Counts by impact.
    Tally,
}

#[derive(Debug, Clone, Copy)]
pub struct FrontField {
    /// With a dot when it is nested.
    pub name: &'static str,
    pub shape: ValueShape,
    pub required: bool,
}

use ValueShape::{Any, Count, ListOf, OneOf, Tally, YesNo};

pub const fn need(name: &'static str, shape: ValueShape) -> FrontField {
    FrontField { name, shape, required: true }
}

/// Also for fields that only newer versions write: no file records its version.
const fn may(name: &'static str, shape: ValueShape) -> FrontField {
    FrontField { name, shape, required: false }
}

const EFFORT: ValueShape = OneOf(&["simple_fix", "medium", "significant_rework"]);
const SIZE: FrontField = may("size", OneOf(&["XS", "S", "M", "L", "XL"]));
const DOMAINS: FrontField =
    may("domains", ListOf(&["backend", "frontend", "db", "auth", "integrations"]));
const RISKS: FrontField = need("risk_counts", Tally);
const READY: FrontField = need("status", OneOf(&["ready"]));
const FIXES: FrontField = need("status", OneOf(&["READY", "NEEDS_FIXES"]));

pub const RUN_FIELDS: &[FrontField] = &[
    may("effort", EFFORT),
    SIZE,
    may("run_status", OneOf(&["in_progress", "stopped", "complete"])),
];

/// `03-implementation.md` as the lead of several implementers writes it.
pub const LAYERED_FIELDS: &[FrontField] =
    &[need("status", OneOf(&["COMPLETE", "partial", "too_big"]))];

impl Phase {
    pub fn named(stem: &str) -> Option<Self> {
        Self::parse(if stem.starts_with("03-layer-") { "03-layer" } else { stem })
    }

    /// Its file lies directly in `.kairos/`.
    pub fn is_project_wide(self) -> bool {
        matches!(self, Self::Debt | Self::Advisory)
    }

    pub fn has_summary(self) -> bool {
        !matches!(self, Self::Layer | Self::Verify)
    }

    /// The three reviews run side by side, and share a gate.
    pub fn is_review(self) -> bool {
        matches!(self, Self::Review | Self::Security | Self::Tests)
    }

    /// The value of its `phase` field.
    pub fn agent(self) -> Option<&'static str> {
        Some(match self {
            Self::Context => "context-extractor",
            Self::Impact => "impact-assessment",
            Self::Triage => "bug-triage",
            Self::Interview => "pm-interview",
            Self::Requirements => "pm-agent",
            Self::Architecture => "architect",
            Self::Plan => "implementer-plan",
            Self::Layer => return None,
            Self::Verify => "implementer-verify",
            Self::Implementation => "implementer",
            Self::Review => "code-review",
            Self::Security => "security-review",
            Self::Tests => "test-verify",
            Self::Qa => "qa-plan",
            Self::Release => "release-plan",
            Self::Documentation => "documentation",
            Self::Retrospective => "retrospective",
            Self::Debt => "dependency-audit",
            Self::Advisory => "improvement-advisory",
        })
    }

    /// Its front matter, `phase` apart.
    pub fn fields(self) -> Vec<FrontField> {
        let status = |values| need("status", OneOf(values));
        match self {
            Self::Context | Self::Retrospective => vec![READY],
            Self::Impact => vec![
                RISKS,
                need("effort", EFFORT),
                SIZE,
                DOMAINS,
                may("test_suite", YesNo),
                may("contract_change", YesNo),
                may("change_kind", OneOf(&["code", "analysis"])),
            ],
            Self::Triage => vec![
                READY,
                need("reproduced", OneOf(&["yes", "no", "cannot-reproduce-here"])),
                need("severity", OneOf(&["critical", "high", "medium", "low"])),
                need("root_cause_found", YesNo),
                need("recommended_entry", OneOf(&["quick-fix", "full-pipeline", "not-a-defect"])),
            ],
            Self::Interview => {
                vec![status(&["questions", "contract"]), may("round", OneOf(&["1", "2", "close"]))]
            }
            Self::Requirements => vec![READY, RISKS],
            Self::Architecture => vec![
                READY,
                need("promptable", YesNo),
                RISKS,
                DOMAINS,
                may("test_first", YesNo),
                may("contract_change", YesNo),
                may("behaviour_delta", YesNo),
                may("threat_rows", Count),
            ],
            Self::Plan => vec![status(&["pending_approval"]), RISKS, need("total_waves", Count)],
            Self::Layer => vec![
                status(&["complete", "partial", "blocked"]),
                may("step", OneOf(&["red", "green", "fix", "refactor"])),
            ],
            Self::Verify => vec![
                may("stage", OneOf(&["verify", "scope", "close"])),
                may("verdict", OneOf(&["pass", "fix", "human"])),
            ],
            Self::Implementation => vec![
                status(&["complete", "partial", "too_big", "blocked"]),
                need("wave", Any),
                need("total_waves", Any),
                need("next_wave", Any),
                need("iteration_mode", Any),
                may("tests_written", YesNo),
            ],
            Self::Review => {
                vec![FIXES, need("issues_summary", Tally), need("convergence_signal", Any)]
            }
            Self::Security => {
                vec![status(&["SECURE", "VULNERABILITIES_FOUND"]), need("findings_summary", Tally)]
            }
            Self::Tests => vec![
                FIXES,
                need("execution", Any),
                need("coverage_summary", Any),
                need("issues_summary", Tally),
                need("convergence_signal", Any),
                may("execution.scope", OneOf(&["full", "targeted"])),
                may("coverage_summary.status", OneOf(&["PASS", "FAIL", "UNKNOWN"])),
            ],
            Self::Qa => vec![
                status(&["READY", "NEEDS_ATTENTION"]),
                RISKS,
                may("delivery", OneOf(&["comment", "file", "none"])),
            ],
            Self::Release => vec![status(&["ready", "blocked"]), RISKS],
            Self::Documentation => {
                vec![status(&["ready", "needs_input"]), need("findings_summary", Tally)]
            }
            Self::Debt => vec![
                READY,
                need("audited_on", Any),
                need("vulnerabilities", Tally),
                need("backlog_count", Count),
            ],
            Self::Advisory => vec![status(&["ready", "insufficient_data"])],
        }
    }
}
