//! Synthetic documents and histories of any size.

use std::fmt::Write;

use fastrand::Rng;

/// A made-up word. Few are common and many are rare, as in real text.
fn word(rng: &mut Rng) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "ko", "mi", "tu", "ra", "lo", "zi", "nu", "fa", "go", "pi", "vu", "da", "ho", "ki",
        "wu",
    ];
    let rank = 4000f64.powf(rng.f64()) as usize;
    [rank & 15, (rank >> 4) & 15, rank >> 8].map(|part| SYLLABLES[part]).concat()
}

fn words(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| word(rng)).collect::<Vec<_>>().join(" ")
}

pub fn criterion(rng: &mut Rng) -> String {
    format!("Given a {}, when the {}, then the {}.", words(rng, 4), words(rng, 4), words(rng, 6))
}

/// A PRD with one requirement that has all these criteria.
pub fn flat_prd(criteria: &[String]) -> String {
    let lines =
        criteria.iter().zip(1..).map(|(text, number)| format!("- AC-001-{number}: {text}\n"));
    format!("# PRD: Flat\n\n### REQ-001: Everything\n\n{}", lines.collect::<String>())
}

/// A PRD of 20 requirements, and the TRD that implements it.
pub fn pair(rng: &mut Rng, name: &str) -> (String, String) {
    let mut prd = format!("# PRD: {name}\n");
    let mut trd = format!("# TRD: {name}\n\n**PRD Reference:** docs/PRD/{name}.md\n\n");
    for n in 1..=20 {
        write!(prd, "\n### REQ-{n:03}: {}\n\n{}.\n\n", words(rng, 3), words(rng, 30)).unwrap();
        (1..=3).for_each(|m| writeln!(prd, "- AC-{n:03}-{m}: {}", criterion(rng)).unwrap());
        writeln!(
            trd,
            "- [ ] **TRD-{n:03}**: {} [satisfies REQ-{n:03}]\n  - Validates PRD ACs: AC-{n:03}-1",
            words(rng, 8)
        )
        .unwrap();
        writeln!(trd, "- [ ] **TRD-{n:03}-TEST**: {} [verifies TRD-{n:03}]", words(rng, 8))
            .unwrap();
    }
    (prd, trd)
}

/// An export whose beads belong to TRDs of 40 tasks each.
pub fn export(rng: &mut Rng, beads: usize) -> String {
    let bead = |n: usize| {
        let title = format!(
            "[trd:doc-{}:task:TRD-{:03}{}] {}",
            n / 40,
            n % 40 / 2 + 1,
            ["", "-TEST"][n % 2],
            words(rng, 5)
        );
        let comments = [
            serde_json::json!({"text": "status:closed qa:a verdict:passed req-satisfied:REQ-001"}),
        ];
        let record = serde_json::json!({"id": format!("b-{n}"), "title": title, "status": "closed", "description": words(rng, 40), "comments": comments});
        format!("{record}\n")
    };
    (0..beads).map(bead).collect()
}

/// A `git fast-import` stream: each commit edits one of 400 source files, and each 200th `prd`.
pub fn history(rng: &mut Rng, commits: usize, prd: &str, criteria: &mut Vec<String>) -> String {
    let mut stream = String::new();
    for n in 0..commits {
        let time = 1_700_000_000 + 60 * n;
        write!(stream, "commit refs/heads/main\ncommitter bench <bench@example.invalid> {time} +0000\ndata 6\nchange\n").unwrap();
        let mut file = |path: &str, text: String| {
            write!(stream, "M 644 inline {path}\ndata {}\n{text}\n", text.len()).unwrap()
        };
        file(&format!("src/part-{}/file-{}.c", rng.u8(..20), rng.u8(..20)), words(rng, 20));
        if n % 200 == 0 {
            criteria.push(criterion(rng));
            file(prd, flat_prd(criteria));
        }
    }
    stream
}
