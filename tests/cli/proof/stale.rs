//! A proof is stale when the criterion's meaning changed after its test last did.

use super::*;

const FRESH: &str = "proven proven failing proven skipped";
const STALE: &str = "proven(stale) proven failing proven skipped";

#[test]
fn another_meaning_makes_a_proof_stale_until_its_own_test_changes() {
    let project = ferry();
    project.edit(TICKETS, "it costs 4 euros", "it costs 5 euros");
    assert_eq!(proofs(&project, "", TICKETS), STALE);
    project.commit().edit(FARES, "[0, 11]", "[0, 5, 11]").commit();
    assert_eq!(proofs(&project, "", TICKETS), STALE);
    project.rename(TICKETS, "docs/PRD/done/tickets.md").commit();
    assert_eq!(proofs(&project, "", "docs/PRD/done/tickets.md"), STALE);
    project.run("status --unproven").says("proven, stale");
    project.edit(FARES, "fare(age=30) == 4", "fare(age=30) == 5");
    assert_eq!(proofs(&project, "", "docs/PRD/done/tickets.md"), FRESH);
}

#[test]
fn a_rewording_a_joint_change_and_a_revert_do_not() {
    let project = ferry();
    project.edit(TICKETS, "an adult on foot", "an adult who is on foot").commit();
    assert_eq!(proofs(&project, "", TICKETS), FRESH);
    project.edit(TICKETS, "4 euros", "5 euros").edit(FARES, "30) == 4", "30) == 5").commit();
    assert_eq!(proofs(&project, "", TICKETS), FRESH);
    project
        .edit(TICKETS, "5 euros", "6 euros")
        .commit()
        .edit(TICKETS, "6 euros", "5 euros")
        .commit();
    assert_eq!(proofs(&project, "", TICKETS), FRESH);
}

#[test]
fn a_test_that_was_edited_before_the_change_is_still_stale() {
    let project = ferry();
    project.edit(FARES, "age=30) == 4", "age=31) == 4").commit();
    project.edit(TICKETS, "4 euros", "5 euros").commit();
    assert_eq!(proofs(&project, "", TICKETS), STALE);
    project.clone_with("--depth 1").run("status").says("A stale proof may have gone unseen");
}
