//! Data files that are small enough to open, and would be too large to hold.

use crate::harness::Project;

#[test]
fn a_store_of_too_many_nodes_is_refused() {
    let project = Project::plain();
    project
        .write("a.sequences.json", format!("{{\"sequences\": [{}{{}}]}}", "{},".repeat(1_100_000)));
    project.fires("unreadable-file").says("limit of 2000000 keys and values");
    project.remove("a.sequences.json");
    project.write("a.sequences.yaml", format!("{{sequences: [{}a]}}", "a,".repeat(300_000)));
    project.fires("unreadable-file").says("limit of 250000 keys and values");
}

#[test]
fn a_store_that_is_wrong_throughout_says_where_reading_stopped() {
    let project = Project::plain();
    project.write("a.sequences.json", format!("{{\"sequences\": [{}{{}}]}}", "{},".repeat(5000)));
    let findings = project.new_findings("");
    assert_eq!(findings.len(), 1001);
    assert!(findings[1000]["message"].as_str().unwrap().contains("were not read"));
}
