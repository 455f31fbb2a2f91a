//! How much code a check reads, and what it finds there.

use itertools::Itertools;

use super::{Interest, Request, Run};
use crate::code::paths::may_hold_tests;
use crate::code::rules;
use crate::engine::claims::{self, BaseWithTests};
use crate::engine::code::{self, Extent, Revision};
use crate::engine::load::Loader;
use crate::engine::proof::{self, Affected, Reports};
use crate::engine::{baseline, listing};
use crate::error::Result;
use crate::model::finding::{Finding, Raised};
use crate::model::matrix::Matrix;
use crate::model::rule::Severity;
use crate::rules::ids::{ID_DANGLING, ID_UNRESOLVED};
use crate::rules::proof::{CLAIM_CONTRADICTED, CLAIM_UNTESTED, PROOF_LOST, TEST_HOLLOW};

impl Run {
    /// Reads the code that the check needs: all of it only when IDs changed under their citations.
    /// `staged` holds the tests of a commit that is judged by itself.
    pub(super) fn attach_code(
        &mut self,
        loader: &Loader,
        request: &Request,
        staged: Option<&[String]>,
    ) -> Result<()> {
        let (head, bases) = (&self.head, &self.bases[..]);
        let extent = match staged {
            _ if request.thorough || code::ids_changed(head, bases) => Extent::All,
            None if code::has_retired_ids(head) => Extent::All,
            Some(tests)
                if !self.judges_claims(request) || !claims::may_have_changed(head, bases) =>
            {
                Extent::Only(tests)
            }
            _ => Extent::Tests,
        };
        let revision = self.revision(loader);
        let mut code = code::read(revision, bases, extent)?;
        if let (Extent::Only([_, ..]), Some(base)) = (extent, bases.first())
            && self.judges_claims(request)
        {
            let old = code::read(revision.of_base(base)?, &[], extent)?;
            let earlier = BaseWithTests { base, code: Some(old), changes: Vec::new() };
            // A criterion that loses a test in these files may have another elsewhere.
            if !claims::lost::check(revision, &code, &[earlier]).is_empty() {
                code = code::read(revision, bases, Extent::Tests)?;
            }
        }
        self.head.index.attach(code);
        Ok(())
    }

    fn judges_claims(&self, request: &Request) -> bool {
        let blocks = |rule| self.subject.config.severities(rule).any(Severity::blocks);
        let rules = [&CLAIM_UNTESTED, &PROOF_LOST, &TEST_HOLLOW, &CLAIM_CONTRADICTED];
        request.interest != Interest::Blocking || rules.into_iter().any(blocks)
    }

    /// With `all`, the findings that a base has are wanted too.
    pub(super) fn code_findings(
        &self,
        loader: &Loader,
        request: &Request,
        all: bool,
    ) -> Result<Vec<Raised>> {
        let head = self.revision(loader);
        let findings = rules::check(&self.head, self.head.code());
        let paths = findings.iter().map(|own| own.at.path().to_string()).dedup().collect_vec();
        let (mut is_new, mut earlier) = (vec![true; findings.len()], Vec::new());
        let Revision { workspace, origin, .. } = head;
        let has_all_tests = self.head.code().has_all_tests;
        for base in &self.bases {
            let changes = match has_all_tests || !findings.is_empty() {
                true => listing::changes(workspace, base.commit, origin, &may_hold_tests)?,
                false => Vec::new(),
            };
            let edited = changes.iter().filter(|own| own.old.is_some());
            let edited = edited.map(|own| own.path.clone()).collect_vec();
            let may_be_lost = self.judges_claims(request)
                && (has_all_tests && !edited.is_empty()
                    || claims::mappings_differ(&self.head, base));
            let is_same = has_all_tests && changes.is_empty() && base.project.is_same(&self.head);
            let compared = [&paths[..], &edited].concat();
            let faulty = Extent::Only(if is_same || paths.is_empty() { &[] } else { &compared });
            let extent = if may_be_lost { Extent::Tests } else { faulty };
            let code = code::read(head.of_base(base)?, &[], extent)?;
            let old = baseline::identities(&rules::check(&base.project, &code));
            let existing = baseline::existing(&findings, &old, &base.moves, &edited);
            for (is_new, exists) in is_new.iter_mut().zip(existing) {
                *is_new &= !exists && !is_same;
            }
            earlier.push(BaseWithTests { base, code: may_be_lost.then_some(code), changes });
        }
        let in_git = workspace.git().is_some();
        let raise = |(mut finding, is_new): (Finding, bool)| {
            // A test's citation of nothing blocks only the change that brings it.
            if *finding.rule == ID_DANGLING && !(is_new && in_git) {
                finding.rule = &ID_UNRESOLVED;
            }
            Raised { finding, is_new }
        };
        let mut raised: Vec<_> = findings.into_iter().zip(is_new).map(raise).collect();
        // Results are of this revision alone, so no base can be known to have had the failure.
        raised.extend(proof::contradicted(head, &self.reports)?.into_iter().map(Raised::new));
        if self.judges_claims(request) {
            raised.extend(claims::check(head, &earlier, all)?);
        }
        Ok(raised)
    }

    pub fn revision<'a>(&'a self, loader: &'a Loader) -> Revision<'a> {
        Revision::new(loader, &self.subject, &self.head)
    }

    /// The subject's matrix, with its test results and with stale proofs marked.
    pub fn matrix(&self, loader: &Loader) -> Result<Matrix> {
        self.with_timeline(loader, |timeline| {
            proof::matrix(self.revision(loader), &self.reports, Some(timeline))
        })
    }

    /// What the code that changed since the first base serves.
    pub fn affected(&self, loader: &Loader) -> Result<Vec<Affected>> {
        let Some(base) = self.bases.first() else { return Ok(Vec::new()) };
        Affected::since(self.revision(loader), base, || self.matrix(loader))
    }

    /// The first base's matrix. No results are known for it.
    pub fn base_matrix(&self, loader: &Loader) -> Result<Matrix> {
        let Some(base) = self.bases.first() else { return Ok(Matrix::default()) };
        proof::matrix(self.revision(loader).of_base(base)?, &Reports::default(), None)
    }
}
