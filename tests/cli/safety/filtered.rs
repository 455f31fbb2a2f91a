//! Documents and exports that Git LFS or git-crypt keeps.

use crate::harness::{BEADS, PRD, Project, example};
use crate::stability::swap;

fn pointer(digest: &str) -> String {
    format!("version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 900\n")
}

#[test]
fn a_pointer_is_read_from_the_store_or_else_is_a_nit() {
    let digest = "ab".repeat(32);
    for path in [BEADS, PRD] {
        let project = Project::traced();
        project.write(path, pointer(&digest)).fires("unreadable-file").is("nit").says("Git LFS");
        project.stage().run("check --staged --quiet").exits(0).says("git lfs pull");
        let report = project.json("check");
        let rule = if path == PRD { "id-renumbered" } else { "bead-malformed" };
        let check = report["checks"].as_array().unwrap().iter().find(|check| check["rule"] == rule);
        assert_eq!(check.unwrap()["status"], "warn");
        project.write(&format!(".git/lfs/objects/ab/ab/{digest}"), example(path)).silent();
        assert_eq!(
            project.json("status --staged")["requirements"][0]["rows"][0]["status"],
            "SATISFIED"
        );
    }
}

#[test]
#[cfg(unix)]
fn an_encrypted_blob_is_read_through_its_filter() {
    let project = Project::git_with("");
    let filter = "[filter \"git-crypt\"]\nclean = sh ../clean\nsmudge = sh ../smudge\n";
    project
        .write("../clean", r"printf '\0GITCRYPT\0'; tr a-z b-za")
        .write("../smudge", "tail -c +11 | tr b-za a-z");
    project
        .append(".git/config", filter)
        .write(".gitattributes", "*.md filter=git-crypt\n")
        .copy(&[PRD])
        .commit();
    swap(&project, PRD, "AC-002-1:", "AC-002-2:").stage();
    assert_eq!(project.new_rules("--staged"), ["id-renumbered"]);
    project.clone_with("").run("check").exits(0).says("git-crypt unlock");
}
