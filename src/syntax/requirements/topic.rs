//! What a heading, a label or a column says of the IDs below it. `R1` is a requirement, a risk or a
//! reference, and only such words tell which.

use std::iter::repeat;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::markdown::heading_name;
use crate::text::phrases::is_among;
use crate::text::source::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Requirements,
    /// They are requirements if the document is one of requirements.
    Features,
    /// Its tables map IDs that are defined elsewhere.
    Traceability,
    /// Risks, questions, tasks and the like.
    Other,
    /// It has such a word, but not as its subject: `Task management` may well be a feature.
    PerhapsOther,
}

const REQUIREMENTS: &str = "requirement requirements reqs prd prds srs brd frd frs acceptance \
    criteria criterion stories story usecase usecases nfr nfrs requisito requisitos requisiti \
    requerimiento requerimientos requerimentos exigence exigences anforderung anforderungen \
    akzeptanzkriterien eisen krav wymagania требования требование critérios criterios critères \
    histórias historias";
const REQUIREMENTS_PHRASES: &str = "req id|use case|business rule|non functional|casos de uso|caso de uso|\
    regras de negócio|reglas de negocio|要件|要求|需求|요구|受入|受け入れ|验收|驗收|用户故事|\
    ユーザーストーリー|수용 기준|인수 조건";
const FEATURES: &str = "feature features capabilities functional functionality must should could \
    rules funcionalidades funcionalidad fonctionnalités funktionen";
const FEATURES_PHRASES: &str = "機能|功能|기능";
const TRACEABILITY: &str = "traceability coverage matrix mapping rtm rastreabilidade trazabilidad \
    traçabilité tracciabilità rückverfolgbarkeit matriz";
const TRACEABILITY_PHRASES: &str = "トレーサビリティ|追溯|追踪|跟踪|추적|対応表";
const OTHERS: &str = "risk risks question questions decision decisions goal goals objectives milestone \
    milestones task tasks dependencies references changes changelog history assumptions principles \
    personas glossary findings issues bugs tickets tests metrics roadmap timeline phases codes \
    alternatives threats shortcuts riscos riesgos risques risiken rischi perguntas preguntas fragen \
    decisões decisiones objetivos ziele tarefas tareas aufgaben referências referencias premissas";
const OTHERS_PHRASES: &str = "out of scope|test case|test plan|change log|pain point|リスク|課題|目標|タスク|\
    参考|対象外|未決|风险|问题|目标|任务|里程碑|决策|위험|리스크|질문|목표|결정|참고|원칙|마일스톤|変更履歴";
/// Each topic's whole words, and its phrases, which count anywhere in a heading.
const TOPICS: [(Topic, &str, &str); 4] = [
    (Topic::Requirements, REQUIREMENTS, REQUIREMENTS_PHRASES),
    (Topic::Features, FEATURES, FEATURES_PHRASES),
    (Topic::Traceability, TRACEABILITY, TRACEABILITY_PHRASES),
    (Topic::Other, OTHERS, OTHERS_PHRASES),
];
/// Words that may follow the subject of a heading, as in `Risk register`.
const TRAILERS: &str =
    "and mitigation mitigations log register list breakdown analysis assessment summary";

/// Whether folded words have one for requirements.
pub fn speaks_of_requirements(name: &str) -> bool {
    topic_words(name).any(|(_, topic)| topic == Topic::Requirements)
}

/// Whether a heading can be nothing but a matrix's, as `Data mapping` and `Audit & traceability` can.
pub fn is_surely_traceability(heading: &str) -> bool {
    const VAGUE: &str = "coverage matrix mapping matriz";
    let name = heading_name(heading);
    let is_telling = |word: &str| is_among(word, TRACEABILITY) && !is_among(word, VAGUE);
    name.split(' ').any(is_telling) && !heading.contains('&') && !name.contains(" and ")
}

/// The topic of each word or phrase that has one, with the offset of its end.
fn topic_words(name: &str) -> impl Iterator<Item = (usize, Topic)> {
    static WORDS: LazyLock<FxHashMap<&str, Topic>> = LazyLock::new(|| {
        TOPICS.iter().flat_map(|&(topic, words, _)| words.split(' ').zip(repeat(topic))).collect()
    });
    static PHRASES: LazyLock<Vec<(&str, Topic)>> = LazyLock::new(|| {
        TOPICS.iter().flat_map(|&(topic, _, all)| all.split('|').zip(repeat(topic))).collect()
    });
    let words =
        name.split(' ').filter_map(|word| Some((Span::of(word, name).end, *WORDS.get(word)?)));
    let is_ascii = name.is_ascii();
    let possible = PHRASES.iter().filter(move |(phrase, _)| !is_ascii || phrase.is_ascii());
    // `contains` is far cheaper than `rfind`, and few phrases are there.
    let held = possible.filter(|(phrase, _)| name.contains(phrase));
    words.chain(
        held.filter_map(|&(phrase, topic)| Some((name.rfind(phrase)? + phrase.len(), topic))),
    )
}

impl Topic {
    /// The last telling word decides, as in `Requirements traceability` and `Audit log requirements`,
    /// within the first part that has one, as in `Requirements for tasks`.
    pub fn of(heading: &str) -> Option<Self> {
        /// Anything longer is a sentence.
        const LONGEST: usize = 160;
        const LINKS: [&str; 7] = [" for ", " de ", " des ", " dei ", " para ", " from ", " by "];
        let parts = heading.split([':', '(', '—', '–']).filter(|_| heading.len() <= LONGEST);
        parts.flat_map(|part| part.split(" - ")).find_map(|part| {
            let name = heading_name(part);
            let head = LINKS.iter().filter(|link| name.contains(**link));
            let head = head.filter_map(|link| name.find(link)).min();
            head.and_then(|end| Self::of_name(&name[..end])).or_else(|| Self::of_name(&name))
        })
    }

    fn of_name(name: &str) -> Option<Self> {
        let (end, topic) = topic_words(name).max_by_key(|(end, _)| *end)?;
        let is_last = || {
            name[end..].split_whitespace().all(|word| word.len() == 1 || is_among(word, TRAILERS))
        };
        // `Requirements and risks` holds requirements too.
        let is_shared = speaks_of_requirements(name) && name.contains(" and ");
        Some(match topic {
            Self::Other if is_shared => Self::Requirements,
            Self::Other if !is_last() => Self::PerhapsOther,
            Self::Features if speaks_of_requirements(name) => Self::Requirements,
            topic => topic,
        })
    }

    pub fn is_against(self) -> bool {
        matches!(self, Self::Traceability | Self::Other | Self::PerhapsOther)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_that_a_heading_is_about_decides() {
        for (heading, topic) in [
            ("3.2 Non-Functional Requirements (P0)", Some(Topic::Requirements)),
            ("Requirements for tasks", Some(Topic::Requirements)),
            ("Requisitos de tarefas", Some(Topic::Requirements)),
            ("9. 기능 요구사항", Some(Topic::Requirements)),
            ("Core Features", Some(Topic::Features)),
            ("Requirements Traceability", Some(Topic::Traceability)),
            ("Matriz de requisitos", Some(Topic::Traceability)),
            ("Risks & Mitigations", Some(Topic::Other)),
            ("Task management", Some(Topic::PerhapsOther)),
            ("Lexer", None),
        ] {
            assert_eq!(Topic::of(heading), topic, "{heading}");
        }
    }
}
