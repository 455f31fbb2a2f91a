//! Markdown of a bounded size: it is cut between rows, closes what it opened, and says what is
//! missing.

use crate::text::prose::{count, join};

/// Kept for the sentence about what was left out.
const RESERVE: usize = 600;

pub struct Page {
    text: String,
    limit: usize,
    left_out: Vec<(&'static str, usize)>,
}

/// Rows with what surrounds them. With no row to show, none of it is shown.
pub struct Block {
    pub open: String,
    pub rows: Vec<String>,
    pub close: &'static str,
    /// What one row is called.
    pub noun: &'static str,
}

impl Block {
    pub fn new(
        open: impl Into<String>,
        noun: &'static str,
        rows: impl IntoIterator<Item = String>,
    ) -> Self {
        Self { open: open.into(), rows: rows.into_iter().collect(), close: "", noun }
    }

    /// `title` is HTML, and so is what follows it up to a blank line: a block starts with one.
    pub fn folded(self, title: &str, open: bool) -> Self {
        let attribute = if open { " open" } else { "" };
        let open = format!("\n<details{attribute}><summary>{title}</summary>\n{}", self.open);
        Self { open, close: "\n</details>\n", ..self }
    }
}

impl Page {
    pub fn new(limit: usize) -> Self {
        Self { text: String::new(), limit: limit.saturating_sub(RESERVE), left_out: Vec::new() }
    }

    /// For the few short lines that every page has.
    pub fn always(&mut self, text: &str) {
        self.text += text;
    }

    /// Takes at most one `share`th of the room left, so that one long list does not crowd out the
    /// rest. Returns whether any of it is shown.
    pub fn add(&mut self, block: Block, share: usize) -> bool {
        let room = self.limit.saturating_sub(self.text.len()) / share;
        let mut size = block.open.len() + block.close.len();
        let fitting = block.rows.iter().take_while(|row| {
            size += row.len();
            size <= room
        });
        let (shown, cut) = block.rows.split_at(fitting.count());
        if !shown.is_empty() {
            self.text += &format!("{}{}{}", block.open, shown.concat(), block.close);
        }
        match self.left_out.iter_mut().find(|(noun, _)| *noun == block.noun) {
            Some((_, n)) => *n += cut.len(),
            None if !cut.is_empty() => self.left_out.push((block.noun, cut.len())),
            None => {}
        }
        !shown.is_empty()
    }

    /// Adds blocks under a heading, which comes with the first that is shown.
    pub fn section(
        &mut self,
        heading: &str,
        blocks: impl IntoIterator<Item = Block>,
        share: usize,
    ) {
        let mut heading = format!("\n### {heading}\n");
        for block in blocks {
            if self.add(Block { open: format!("{heading}{}", block.open), ..block }, share) {
                heading.clear();
            }
        }
    }

    pub fn is_cut(&self) -> bool {
        !self.left_out.is_empty()
    }

    pub fn finish(mut self) -> String {
        if self.is_cut() {
            let missing = join(self.left_out.iter().map(|&(noun, n)| count(n, noun)), ", ");
            self.text += &format!(
                "\n**Left out to fit:** {missing}. `reqgate check` and `reqgate status` show everything.\n"
            );
        }
        self.text
    }
}
