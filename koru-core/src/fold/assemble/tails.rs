//! A self call whose outcome is returned at once reuses its frame, as it does at run time.

use super::Assembler;
use crate::fold::code::{Code, Instruction, Landing};
use crate::ir::TorId;

impl Assembler<'_> {
    /// Looks at the calls that the routine of `tor` makes outside its pulse arms.
    pub fn reuse_frames(&mut self, tor: TorId) {
        let (contract, code) = (&self.program[tor].contract, &mut *self.output.code);
        let (ending, calls) = (&contract.ending, std::mem::take(&mut self.outer_calls));
        for at in calls.into_iter().filter(|_| contract.effects.is_empty()) {
            let Instruction::Call { tor: callee, site } = code.instructions[at] else { continue };
            let written = &code.sites[site];
            let mut arms = written.arms.iter().enumerate();
            if callee == tor
                && written.lent.is_empty()
                && arms.all(|(branch, &arm)| returns_it(code, arm, Some(branch)))
                && (!ending.branches.is_empty() && !ending.may_run_out() || returns_it(code, written.plain, None))
            {
                code.instructions[at] = Instruction::TailCall { tor, site };
            }
        }
    }
}

/// Whether all that happens after `landing` is that the tor ends in `branch`, with the value that arrives there.
fn returns_it(code: &Code, landing: Landing, branch: Option<usize>) -> bool {
    let (mut at, mut held) = (code.targets[landing.target.0], landing.value);
    loop {
        match code.instructions[at] {
            Instruction::Jump(target) if code.targets[target.0] > at => at = code.targets[target.0],
            Instruction::Copy { to, from } if Some(from) == held && to.frame != 0 => (at, held) = (at + 1, Some(to)),
            Instruction::Return { branch: ended, value } => return ended == branch && value == held,
            _ => return false,
        }
    }
}
