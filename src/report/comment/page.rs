//! Markdown of a bounded size: it is cut between rows, closes what it opened, and says what is
//! missing.

use crate::text::prose::{count, join};

/// How much of the page a part gets, relative to the others, when not everything fits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoomShare {
    /// It has to be acted on, so its first row comes before all else.
    Urgent = 16,
    /// Its first row comes next, however long it is.
    Notable = 6,
    Usual = 3,
    Minor = 2,
}

#[derive(Default)]
pub struct CommentPage {
    /// The few short lines that always open it, and those that end it.
    pub head: String,
    pub foot: String,
    parts: Vec<PagePart>,
}

/// Blocks that are shown from their first row on, for as long as there is room.
struct PagePart {
    heading: &'static str,
    weight: RoomShare,
    blocks: Vec<RowBlock>,
}

/// Rows with what surrounds them. With no row to show, none of it is shown.
pub struct RowBlock {
    pub open: String,
    pub rows: Vec<String>,
    pub close: &'static str,
    /// What one row is called.
    pub noun: &'static str,
}

impl RowBlock {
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

impl PagePart {
    fn title(&self) -> String {
        if self.heading.is_empty() { String::new() } else { format!("\n### {}\n", self.heading) }
    }

    /// The bytes that each row adds, when those before it are shown.
    fn costs(&self) -> impl Iterator<Item = usize> {
        let mut title = self.title().len();
        let rows = self.blocks.iter().flat_map(|block| {
            let mut frame = block.open.len() + block.close.len();
            block.rows.iter().map(move |row| row.len() + std::mem::take(&mut frame))
        });
        rows.map(move |cost| cost + std::mem::take(&mut title))
    }
}

impl CommentPage {
    /// Parts that follow each other under one heading share it.
    pub fn add(
        &mut self,
        heading: &'static str,
        weight: RoomShare,
        blocks: impl IntoIterator<Item = RowBlock>,
    ) {
        self.parts.push(PagePart { heading, weight, blocks: blocks.into_iter().collect() });
    }

    /// How many rows of each part fit. The next row always goes to the part that will then have used
    /// the fewest bytes in proportion to its weight, so that one long list cannot crowd out the rest.
    fn share(&self, mut room: usize) -> Vec<usize> {
        let mut queue = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let mut had = 0;
            for (row, cost) in part.costs().enumerate() {
                had += cost;
                let turn = match (row, part.weight) {
                    (0, RoomShare::Urgent) => 0,
                    (0, RoomShare::Notable) => 1,
                    _ => had / part.weight as usize,
                };
                queue.push((turn, index, row, cost));
            }
        }
        queue.sort_unstable();
        let mut shown = vec![0; self.parts.len()];
        for (_, index, row, cost) in queue {
            if shown[index] == row && cost <= room {
                (shown[index], room) = (row + 1, room - cost);
            }
        }
        shown
    }

    /// With so many rows of each part. `elsewhere` says where to find what is left out.
    fn write(&self, shown: Vec<usize>, elsewhere: &str) -> String {
        let (mut text, mut heading) = (self.head.clone(), "");
        let mut left_out: Vec<(&str, usize)> = Vec::new();
        for (part, mut rows) in self.parts.iter().zip(shown) {
            let is_shown = rows > 0 && part.blocks.iter().any(|block| !block.rows.is_empty());
            if is_shown && std::mem::replace(&mut heading, part.heading) != part.heading {
                text += &part.title();
            }
            for block in &part.blocks {
                let (shown, cut) = block.rows.split_at(rows.min(block.rows.len()));
                rows -= shown.len();
                if !shown.is_empty() {
                    text += &format!("{}{}{}", block.open, shown.concat(), block.close);
                }
                match left_out.iter_mut().find(|(noun, _)| *noun == block.noun) {
                    Some((_, n)) => *n += cut.len(),
                    None if !cut.is_empty() => left_out.push((block.noun, cut.len())),
                    None => {}
                }
            }
        }
        if !left_out.is_empty() {
            let missing = join(left_out.iter().map(|&(noun, n)| count(n, noun)), ", ");
            text += &format!("\n**Left out to fit:** {missing}. {elsewhere}\n");
        }
        text + &self.foot
    }

    pub fn within(&self, bytes: usize, elsewhere: &str) -> String {
        let with = |rows| self.write(vec![rows; self.parts.len()], elsewhere);
        let whole = with(usize::MAX);
        if whole.len() <= bytes {
            return whole;
        }
        self.write(self.share(bytes.saturating_sub(with(0).len())), elsewhere)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_finding_is_not_crowded_out_by_short_rows() {
        let mut page = CommentPage::default();
        page.add("", RoomShare::Notable, [RowBlock::new("", "nit", ["n".repeat(800)])]);
        for _ in 0..4 {
            page.add("", RoomShare::Usual, [RowBlock::new("", "row", vec!["row\n".into(); 100])]);
        }
        assert!(page.within(1000, "").contains(&"n".repeat(800)));
    }
}
