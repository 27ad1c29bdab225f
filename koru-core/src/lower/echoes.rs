//! Drops the faults that only follow from something that could not be read.

use super::Lowerer;

impl Lowerer<'_> {
    /// Notes that any name in `text` may have been declared there.
    pub fn lose(&mut self, text: &str) {
        self.state.lost.extend(words(text).map(String::from));
    }

    pub fn hide_echoes(&mut self) {
        let is_lost = |name: &str| {
            !self.state.lost.is_empty()
                && words(name.rsplit(':').next().unwrap_or(name)).all(|word| self.state.lost.contains(word))
        };
        self.faults.retain(|fault| {
            let mut quoted = fault.message.split('`').skip(1).step_by(2);
            !(matches!(fault.code, "KORU040" | "KORU047" | "KORU108") && (self.state.broken || quoted.any(is_lost)))
        });
    }
}

/// The parts of the names in `text`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}
