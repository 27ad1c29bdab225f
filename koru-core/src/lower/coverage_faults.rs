//! Reports missing and misplaced arms, so that one mistake gives one error.

use super::Lowerer;
use super::forms::{Site, SiteKind};
use super::scope::Within;
use crate::diagnostic::{Diagnostic, Severity, listed, nearest};
use crate::ir::{Branch, Type};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{Head, Marker};

/// What one item's faults may hide in each other.
#[derive(Default)]
pub struct Held {
    /// The name of each arm that fits nothing, and the call that it hangs on.
    misplaced: Vec<(Name, Span)>,
    /// Each call that lacks arms, and their names.
    missing: Vec<(Span, Vec<Name>)>,
}

impl Lowerer<'_> {
    /// Lowers one item, and drops those of its faults that only follow from another.
    pub fn item<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, known) = (std::mem::take(&mut self.state.coverage), self.faults.len());
        let lowered = lower(self);
        let Held { misplaced, missing } = std::mem::replace(&mut self.state.coverage, outer);
        let explained = |span: Span| {
            let lacks = |name: &Name| missing.iter().any(|(call, names)| *call == span && names.contains(name));
            misplaced.iter().any(|(name, call)| *call == span || lacks(name))
        };
        let mut faults = self.faults.split_off(known);
        let uncovered = faults.iter().any(|fault| fault.code == "KORU022" && fault.is_error());
        faults.retain(|fault| match fault.code {
            "KORU022" => !fault.is_error() || !explained(fault.span),
            "KORU094" => !uncovered && misplaced.is_empty(),
            "KORU101" => !uncovered,
            _ => true,
        });
        self.faults.append(&mut faults);
        lowered
    }

    pub(super) fn report_stage(&mut self, site: &mut Site<'_>, branches: &[Branch], unarmed: &[usize]) {
        let names: Vec<_> = unarmed.iter().map(|&at| branches[at].name.clone()).collect();
        let (message, help) = match &names[..] {
            [first, ..] if site.kind == SiteKind::Builtin => {
                (format!("{} has no arm for `| {first}`", site.title()), "write its arms before the next `|>`")
            }
            [] => (
                format!("every terminal of {} has an arm, so nothing goes on to the next step", site.title()),
                "leave out the arm of the terminal that continues the chain",
            ),
            _ => (
                format!(
                    "{} has no arm for {}, and only one terminal can go on to the next step",
                    site.title(),
                    listed(&names)
                ),
                "add an arm for each but the one that continues the chain",
            ),
        };
        self.error("KORU022", site.span(), message, help);
        self.state.coverage.missing.push((site.span(), names));
        site.survivor = Some((self.program.label(), Some(Type::Error)));
    }

    pub(super) fn report_missing(&mut self, site: &Site<'_>, missing: &[(Marker, &Branch)]) {
        let (holes, missing): (Vec<_>, Vec<_>) =
            missing.iter().partition(|(marker, _)| *marker == Marker::Terminal && self.may_omit_arms(site));
        let fault = |missing: &[&(Marker, &Branch)]| {
            let heads = missing.iter().map(|(marker, branch)| format!("{} {}", marker.symbol(), branch.name));
            let (marker, first) = missing.first()?;
            let arm = format!(
                "{} {}{} |> ...",
                marker.symbol(),
                first.name,
                if first.payload.is_some() { " value" } else { "" }
            );
            let help = format!("add `{arm}` under this call; `|> _` ignores a branch");
            Some(Diagnostic::error(
                "KORU022",
                site.span(),
                format!("{} has no arm for {}", site.title(), listed(heads)),
                help,
            ))
        };
        if site.scope.within != Within::Test {
            self.faults.extend(fault(&holes).map(|fault| Diagnostic { severity: Severity::Warning, ..fault }));
        }
        if let Some(fault) = fault(&missing) {
            self.report(fault);
            self.state
                .coverage
                .missing
                .push((site.span(), missing.iter().map(|(_, branch)| branch.name.clone()).collect()));
        }
    }

    /// Reports the arms that no call of the run took.
    pub(super) fn report_unserved(&mut self, site: &Site<'_>) {
        for (arm, _) in site.arms.iter().zip(&site.run.served).filter(|(_, served)| served.is_none()) {
            let symbol = arm.marker.symbol();
            let own = || site.run.declared.iter().filter(|(_, marker)| *marker == arm.marker).map(|(name, _)| name);
            let name = match &arm.head {
                Head::Named(name, _) => name.clone(),
                Head::Rust => Name::new(&arm.tokens.text(), arm.span),
                Head::CatchAll => {
                    let message = if own().next().is_some() {
                        format!("this is a second `{symbol}*`")
                    } else {
                        format!("{} has no `{symbol}` branch for this to catch", site.title())
                    };
                    self.error("KORU026", arm.span, message, "remove this arm");
                    continue;
                }
            };
            if let Some((_, marker)) =
                site.run.declared.iter().find(|(declared, marker)| *declared == name && *marker != arm.marker)
            {
                let kind = if *marker == Marker::Effect { "an effect" } else { "a terminal" };
                self.error(
                    "KORU025",
                    arm.span,
                    format!("`{name}` is {kind} of {}", site.title()),
                    format!("write `{} {name}`", marker.symbol()),
                );
            } else if arm.marker == Marker::Terminal && self.namespace(site.scope.module).prototype {
                self.report(Diagnostic::warning(
                    "KORU021",
                    arm.span,
                    format!("{} has no terminal `{name}`, so this arm is dropped", site.title()),
                    format!("declare `| {name}`"),
                ));
                continue;
            } else {
                let heads =
                    listed(site.run.declared.iter().map(|(name, marker)| format!("{} {name}", marker.symbol())));
                let help = nearest(
                    &name.text,
                    own(),
                    format!("its branches are {heads}; if this arm is for another call, move it to that call's level"),
                );
                let patterns = format!(
                    "bind the value with `: {name}`, or match it with `| ok x`, `| some x` or a Rust pattern such as `| ({name})`"
                );
                let help = if site.kind == super::forms::SiteKind::Rust && site.run.declared.is_empty() {
                    patterns
                } else {
                    help
                };
                self.error("KORU021", arm.span, format!("{} has no branch `{name}`", site.title()), help);
            }
            self.state.coverage.misplaced.push((name, site.span()));
        }
    }
}
