//! The text of a hook: adding reqgate's block to a shell script, and taking it out again.

use std::ops::Range;

const TEMPLATE: &str = include_str!("../../hooks/pre-commit");
const SHEBANG: &str = "#!/bin/sh\n";
/// The version follows, and any version is ours.
const BEGIN: &str = "# --- BEGIN reqgate v";
const END: &str = "# --- END reqgate v";
const BEADS_BEGIN: &str = "# --- BEGIN BEADS INTEGRATION";
const BEADS_END: &str = "# --- END BEADS INTEGRATION";
const CALL: &str = "# reqgate runs the earlier hook first";

/// How a hook that reqgate wrote from nothing starts.
pub const HEADER: &str = "#!/bin/sh\n# Written by `reqgate install`.\n";

/// A script that runs `earlier`, a path relative to its own folder.
pub fn wrapper(earlier: &str) -> String {
    let path = format!("\"$(dirname \"$0\")/{earlier}\"");
    format!("{HEADER}[ ! -x {path} ] || {path} \"$@\" || exit $? {CALL}\n")
}

/// Whether `script` holds nothing but what `HEADER` and `wrapper` put there.
pub fn is_scaffold(script: &str) -> bool {
    script.strip_prefix(HEADER).is_some_and(|rest| rest.lines().all(|line| line.ends_with(CALL)))
}

/// Whether a POSIX shell runs it. Git gives a script with no `#!` line to `sh`.
pub fn is_shell(script: &str) -> bool {
    let first = script.split('\n').next().unwrap_or_default();
    let shell = |word| matches!(word, "sh" | "bash" | "dash" | "ash" | "ksh" | "zsh");
    // One that starts in the shell and hands itself to another language must stay valid in both.
    let hands_itself_over = |line: &str| {
        line.contains("exec") && line.contains(" \"$0\"") && !line.contains("name \"$0\"")
    };
    !script.contains(['\0', '\r'])
        && !script.lines().any(hands_itself_over)
        && (!first.starts_with("#!") || first.split(['/', ' ', '\t']).any(shell))
}

/// Whether it seems to decide what to do from the name that it was started under.
pub fn reads_its_name(script: &str) -> bool {
    script.contains("basename") || script.contains("${0##")
}

fn lines(script: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    script.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line.trim_end()))
    })
}

/// What is left of it outside beads' block.
pub fn without_beads(script: &str) -> String {
    let block = script.find(BEADS_BEGIN).zip(script.find(BEADS_END));
    block.map_or(script.into(), |(start, end)| format!("{}{}", &script[..start], &script[end..]))
}

/// A block that was opened and never closed. Where it ends is anyone's guess.
pub struct Unclosed;

/// The script as it was before `with_block`. `None` when it has no block.
pub fn without_block(script: &str) -> Result<Option<String>, Unclosed> {
    let mut lines = lines(script);
    let Some((first, _)) = lines.find(|(_, line)| line.starts_with(BEGIN)) else { return Ok(None) };
    let (last, _) = lines.find(|(_, line)| line.starts_with(END)).ok_or(Unclosed)?;
    let (before, after) = (&script[..first.start], &script[last.end..]);
    let unterminated = !script[last].ends_with('\n');
    let before = before.strip_suffix('\n').filter(|_| unterminated).unwrap_or(before);
    Ok(Some(format!("{before}{after}")))
}

/// The block goes at the top, since the last line may be `exit` or `exec`. But it follows an
/// earlier hook, and beads' block, which may stage a fresh export.
pub fn with_block(script: &str) -> String {
    let leaves =
        |line: &str| line == "exit" || line.starts_with("exit ") || line.starts_with("exec ");
    let reachable = lines(script).take_while(|(_, line)| !leaves(line));
    let anchors = reachable.filter(|(at, line)| {
        (at.start == 0 && line.starts_with("#!"))
            || (at.end == HEADER.len() && script.starts_with(HEADER))
            || line.starts_with(BEADS_END)
            || line.ends_with(CALL)
    });
    let (before, after) = script.split_at(anchors.last().map_or(0, |(at, _)| at.end));
    // A Windows checkout may have given the template other line ends.
    let template = TEMPLATE.replace('\r', "");
    let block = template.trim_start_matches(SHEBANG);
    match before.is_empty() || before.ends_with('\n') {
        true => format!("{before}{block}{after}"),
        false => format!("{before}\n{}", block.trim_end()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_the_block_gives_back_the_same_bytes() {
        let beads = "#!/bin/sh\nbd\n# --- END BEADS INTEGRATION v1 ---";
        for script in ["", "npm test", "#!/bin/sh", "#!/bin/sh\nexit 0", HEADER, beads] {
            let restored = without_block(&with_block(script)).ok().flatten();
            assert_eq!(restored.as_deref(), Some(script));
        }
    }

    #[test]
    fn a_script_that_hands_itself_to_another_language_is_no_shell_script() {
        assert!(!is_shell("#!/bin/sh\n\"exec\" \"python3\" \"$0\"\nprint(1)\n"));
        assert!(is_shell("#!/bin/sh\nexec \"$(dirname \"$0\")/lint\"\n"));
    }

    #[test]
    fn the_block_does_not_follow_beads_into_dead_code() {
        let script = with_block("#!/bin/sh\nexit 0\n# --- END BEADS INTEGRATION v1 ---\n");
        assert!(script.starts_with(&format!("{SHEBANG}{BEGIN}")), "{script}");
    }
}
