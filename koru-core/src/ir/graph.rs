//! Who calls whom.

use std::cell::OnceCell;

use super::{ExprKind, Op, Program, StepKind, TorId, each_expr, each_step};

/// A snapshot of the calls between tors. Making a source of a tor counts as calling it.
pub struct CallGraph {
    callees: Vec<Vec<TorId>>,
    /// Numbers the groups of tors that call each other. A callee's number is never above its caller's.
    group: Vec<usize>,
    crowded: OnceCell<Vec<bool>>,
}

impl CallGraph {
    pub fn of(program: &Program) -> CallGraph {
        let callees: Vec<_> =
            program.tors.iter().map(|tor| tor.flow().map_or_else(Vec::new, |flow| called(&flow.steps))).collect();
        CallGraph { group: groups(&callees), callees, crowded: OnceCell::new() }
    }

    pub fn callees(&self, tor: TorId) -> &[TorId] {
        &self.callees[tor.0 as usize]
    }

    /// Whether each of the two can reach the other. That holds for a tor and itself.
    pub fn together(&self, a: TorId, b: TorId) -> bool {
        self.group[a.0 as usize] == self.group[b.0 as usize]
    }

    pub fn is_recursive(&self, tor: TorId) -> bool {
        self.callees(tor).iter().any(|&callee| self.together(tor, callee))
    }

    /// Whether `tor` would be compiled far more often than it is called. A tor with effects has an instance for each
    /// instance of each caller, so a chain of them multiplies; the arms of a crowded one are passed by pointer instead.
    pub fn is_crowded(&self, program: &Program, tor: TorId) -> bool {
        self.crowded.get_or_init(|| self.find_crowded(program))[tor.0 as usize]
    }

    fn find_crowded(&self, program: &Program) -> Vec<bool> {
        const FREE_INSTANCES: usize = 64;
        const INSTANCES_PER_CALL: usize = 16;
        let (mut crowded, mut counts) = (vec![false; self.group.len()], vec![(0, 0); self.group.len()]);
        for tor in self.bottom_up().into_iter().rev() {
            let (Some(flow), (calls, instances)) = (program[tor].flow(), counts[tor.0 as usize]) else { continue };
            let is_crowded = instances > FREE_INSTANCES + INSTANCES_PER_CALL * calls && !program[tor].rust.is_async;
            crowded[tor.0 as usize] = is_crowded && !program[program[tor].module].foreign;
            let own = if is_crowded { 1 } else { usize::max(instances, 1) };
            each_step(&flow.steps, &mut |step| {
                if let StepKind::Call(call) = &step.kind
                    && let Some(callee) =
                        call.tor().filter(|&callee| !call.pulses.is_empty() && !self.together(tor, callee))
                {
                    let (calls, instances) = &mut counts[callee.0 as usize];
                    (*calls, *instances) = (*calls + 1, own.saturating_add(*instances));
                }
            });
        }
        crowded
    }

    /// Every tor, callees before their callers.
    pub fn bottom_up(&self) -> Vec<TorId> {
        let mut order: Vec<_> = (0..self.group.len() as u32).map(TorId).collect();
        order.sort_by_key(|tor| self.group[tor.0 as usize]);
        order
    }

    /// `roots` and all that they reach, in id order. The calls of a tor count only if `enters` it.
    pub fn reachable(&self, roots: impl IntoIterator<Item = TorId>, enters: impl Fn(TorId) -> bool) -> Vec<TorId> {
        let mut seen = std::collections::BTreeSet::new();
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(tor) = pending.pop() {
            if seen.insert(tor) && enters(tor) {
                pending.extend(self.callees(tor));
            }
        }
        seen.into_iter().collect()
    }

    /// For each tor, by id: whether `test` holds for it or for one that it reaches.
    pub fn reaching(&self, test: impl Fn(TorId) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.group.len()];
        for tor in self.bottom_up() {
            let below = self.callees(tor).iter().any(|callee| found[self.group[callee.0 as usize]]);
            found[self.group[tor.0 as usize]] |= below || test(tor);
        }
        self.group.iter().map(|&group| found[group]).collect()
    }
}

/// The tors that `steps` call or make a source of, each once.
pub fn called(steps: &[super::Step]) -> Vec<TorId> {
    let mut callees = Vec::new();
    each_step(steps, &mut |step| {
        if let StepKind::Call(call) = &step.kind {
            callees.extend(call.tor());
        }
    });
    each_expr(steps, &mut |expr| {
        if let ExprKind::Op(Op::Source(tor), _) = expr.kind {
            callees.push(tor);
        }
    });
    callees.sort();
    callees.dedup();
    callees
}

/// Has `steps` call, and make sources of, the tor that `instead` gives for each that they do now.
pub fn redirect(steps: &mut [super::Step], instead: &impl Fn(TorId) -> Option<TorId>) {
    super::each_step_mut(steps, &mut |step| {
        if let StepKind::Call(call) = &mut step.kind
            && let Some(tor) = call.tor().and_then(instead)
        {
            call.callee = super::Callee::Tor(tor);
        }
    });
    super::each_expr_mut(steps, &mut |expr| {
        if let ExprKind::Op(Op::Source(tor), _) = &mut expr.kind {
            *tor = instead(*tor).unwrap_or(*tor);
        }
    });
}

/// For each tor, whether it reads or writes a global, itself or through a call.
pub fn stateful(program: &Program) -> Vec<bool> {
    if program.globals.is_empty() {
        return vec![false; program.tors.len()];
    }
    let touches = |flow: &super::Flow| super::any_expr(&flow.steps, |expr| matches!(expr.kind, ExprKind::Global(_)));
    CallGraph::of(program).reaching(|tor| program[tor].flow().is_some_and(touches))
}

/// Tarjan's strongly connected components, with an explicit stack since call chains can be long.
fn groups(callees: &[Vec<TorId>]) -> Vec<usize> {
    const UNSET: usize = usize::MAX;
    let (mut order, mut low, mut group) =
        (vec![UNSET; callees.len()], vec![0; callees.len()], vec![UNSET; callees.len()]);
    let (mut open, mut visited, mut groups) = (Vec::new(), 0, 0);
    let mut path: Vec<(usize, usize)> = Vec::new();
    for root in 0..callees.len() {
        if order[root] == UNSET {
            path.push((root, 0));
        }
        while let Some((tor, next)) = path.pop() {
            if next == 0 {
                (order[tor], low[tor]) = (visited, visited);
                visited += 1;
                open.push(tor);
            }
            if let Some(callee) = callees[tor].get(next).map(|callee| callee.0 as usize) {
                path.push((tor, next + 1));
                if order[callee] == UNSET {
                    path.push((callee, 0));
                } else if group[callee] == UNSET {
                    low[tor] = low[tor].min(order[callee]);
                }
            } else if low[tor] == order[tor] {
                let start = open.iter().rposition(|&member| member == tor).unwrap_or(0);
                open.drain(start..).for_each(|member| group[member] = groups);
                groups += 1;
            } else if let Some(&(caller, _)) = path.last() {
                low[caller] = low[caller].min(low[tor]);
            }
        }
    }
    group
}
