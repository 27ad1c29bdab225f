//! Which observers see a transition.

use std::collections::HashMap;

use crate::ir::{Event, Observer, Program, Sees, TorId, TorPattern, Transition};

pub struct Matcher {
    /// The observers whose source fits each tor that was asked about, last declared first.
    by_source: HashMap<TorId, Vec<usize>>,
    count: usize,
}

impl Matcher {
    pub fn new(program: &Program) -> Matcher {
        Matcher { by_source: HashMap::new(), count: program.observers.len() }
    }

    /// The positions of the observers of `transition`, in the order in which they run.
    pub fn observers(&mut self, program: &Program, transition: &Transition) -> Vec<usize> {
        let fitting = self.by_source.entry(transition.source).or_insert_with(|| {
            let fits = |at: &usize| is_source(program, &program.observers[*at].source, transition.source);
            (0..self.count).rev().filter(fits).collect()
        });
        fitting.iter().copied().filter(|&at| sees(program, &program.observers[at], transition)).collect()
    }
}

fn sees(program: &Program, observer: &Observer, transition: &Transition) -> bool {
    let is_event = match observer.sees {
        Sees::One(Event::Return) if transition.event != Event::Return => is_done(program, transition),
        Sees::One(event) => event == transition.event,
        Sees::Outcomes => !matches!(transition.event, Event::Pulse(_)),
        Sees::Pulses => matches!(transition.event, Event::Pulse(_)),
    };
    let leads_there = |pattern| transition.destination.is_some_and(|tor| fits(program, pattern, tor));
    is_event
        && (!transition.in_observer || matches!(observer.source, TorPattern::Exact(_)))
        && observer.destination.as_ref().is_none_or(leads_there)
}

/// A library form, which taps take to be void, may end in a terminal `done`.
fn is_done(program: &Program, transition: &Transition) -> bool {
    let terminals = &program[transition.source].contract.ending.branches;
    matches!(transition.event, Event::Terminal(at) if terminals[at].name.is("done"))
}

fn is_source(program: &Program, pattern: &TorPattern, tor: TorId) -> bool {
    let passes_library = matches!(pattern, TorPattern::Glob { module, .. } if !module.starts_with("std"));
    !(passes_library && program.is_library(tor)) && fits(program, pattern, tor)
}

fn fits(program: &Program, pattern: &TorPattern, tor: TorId) -> bool {
    let (entry, home) = (&program[tor], &program[program[tor].module]);
    match pattern {
        // A library form has a declaration for each call.
        TorPattern::Exact(named) if program.is_library(tor) => {
            program[*named].module == entry.module && program[*named].name == entry.name
        }
        TorPattern::Exact(named) => program[*named].declared == entry.declared,
        // Another block calls itself `main` too.
        TorPattern::Glob { module, .. } if home.foreign && !module.contains('*') => false,
        TorPattern::Glob { module, name } => glob(module, &home.name) && glob(name, &entry.name.dashed()),
    }
}

/// Taking each part between stars at its first place never loses a match, so nothing is tried twice.
fn glob(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = text.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    let between = rest.strip_suffix(last);
    between.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::glob;

    #[test]
    fn a_star_takes_any_run() {
        for (pattern, text) in [("*", ""), ("a*", "a"), ("*-all", "row.get-all"), ("a*b*a", "aba"), ("app*", "app/db")]
        {
            assert!(glob(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("a", "ab"), ("a*a", "a"), ("*b*b", "ab"), ("a*b*c", "acb"), ("", "a")] {
            assert!(!glob(pattern, text), "{pattern} {text}");
        }
    }
}
