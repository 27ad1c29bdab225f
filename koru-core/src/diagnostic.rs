//! Faults as data. The macro and the command line each render them in their own way.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Such as `KORU022`.
    pub code: &'static str,
    pub span: Span,
    pub message: String,
    /// What to write instead.
    pub help: String,
    /// Other places that explain the fault.
    pub notes: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, span, message: message.into(), help: help.into(), notes: Vec::new() }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message, help) }
    }

    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push((span, message.into()));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Lists names for a message: `` `a`, `b` and `c` ``. A long list is cut short.
pub fn listed<T: std::fmt::Display>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.len() > SHOWN {
        let rest = names.split_off(SHOWN - 1).len();
        names.push(format!("{rest} more"));
    }
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => "none".into(),
    }
}

/// Offers the candidate that is nearest to a misspelt name, or else gives `otherwise`.
pub fn nearest<T: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = T>,
    otherwise: impl Into<String>,
) -> String {
    // The distance costs the product of the lengths.
    let is_close = |other: &T| name.len() <= 64 && other.as_ref().len() <= 2 * name.len();
    let scored =
        candidates.into_iter().filter(is_close).map(|other| (strsim::damerau_levenshtein(name, other.as_ref()), other));
    match scored.filter(|(distance, _)| (1..=(name.len() + 1) / 3).contains(distance)).min_by_key(|pair| pair.0) {
        Some((_, other)) => format!("did you mean `{}`?", other.as_ref()),
        None => otherwise.into(),
    }
}
