//! Calls, fires and returns.
//!
//! A tor runs in a frame of its own. A pulse arm runs in the frame of the code that it is written in, while the
//! calls that it makes get frames above that of the tor which fired. An arm never runs twice at once, since it
//! cannot reach the tor that fires it, so its registers need no saving.

use super::{Machine, Ran};
use crate::fold::code::{Landing, Routine, Slot, position};
use crate::fold::failure::{DEPTH, Failure};
use crate::ir::{TorId, Value};

/// One running tor or pulse arm. The activation that started it is suspended just below it.
#[derive(Clone, Copy)]
pub struct Activation {
    /// The call or fire that started it.
    pub site: usize,
    /// Its frame, and the end of all frames.
    pub base: usize,
    pub top: usize,
    /// The position among the activations of the tor whose body holds its code.
    home: usize,
    kind: Kind,
    /// How many calls lie around it.
    depth: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    Tor,
    /// With the effect that feeds the one arm of the site.
    Source(usize),
    /// With the position of the tor that fired.
    Arm(usize),
}

impl Activation {
    pub fn root(base: usize, size: usize) -> Activation {
        Activation { site: usize::MAX, base, top: base + size, home: 0, kind: Kind::Tor, depth: 0 }
    }
}

impl Machine<'_> {
    pub fn call(&mut self, tor: TorId, site: usize) -> Ran {
        let routine = self.make_room(tor)?;
        let (written, frame) = (&self.code.sites.as_slice()[site], self.now.top);
        let (args, mut next) = (written.args.as_slice(), 0);
        // An iterator would cost several calls for each argument.
        while next < args.len() {
            let value = self.fetch(args[next].1);
            self.stack.as_mut_slice()[frame + args[next].0] = value;
            next += 1;
        }
        if !written.lent.is_empty() {
            for (param, place) in &written.lent {
                self.stack[frame + param] = std::mem::replace(self.reach(place)?, Value::Null);
            }
        }
        self.enter(routine, site, Kind::Tor);
        Ok(())
    }

    pub fn tail_call(&mut self, tor: TorId, site: usize) -> Ran {
        let routine = self.make_room(tor)?;
        let (args, spare) = (self.code.sites.as_slice()[site].args.as_slice(), self.now.top);
        // An argument may read a parameter, so all wait above the frame until the last is fetched.
        let mut next = 0;
        while next < args.len() {
            self.stack.as_mut_slice()[spare + args[next].0] = self.fetch(args[next].1);
            next += 1;
        }
        let stack = self.stack.as_mut_slice();
        while next > 0 {
            next -= 1;
            stack[self.now.base + next] = std::mem::replace(&mut stack[spare + next], Value::Null);
        }
        self.at = self.code.targets.as_slice()[routine.entry.0];
        Ok(())
    }

    pub fn run_source(&mut self, source: Slot, site: usize) -> Ran {
        let Value::Source(tor, args) = self.fetch(source) else { unreachable!("only a source is run") };
        let routine = self.make_room(tor)?;
        self.stack[self.now.top..][..args.len()].clone_from_slice(&args);
        self.enter(routine, site, Kind::Source(routine.stream));
        Ok(())
    }

    fn spend_step(&mut self) -> Ran {
        if self.fuel == 0 {
            return Err(Failure::Steps(self.limits.steps));
        }
        self.fuel -= 1;
        Ok(())
    }

    fn make_room(&mut self, tor: TorId) -> Ran<Routine> {
        let Some(routine) = self.code.routines.as_slice()[tor.0 as usize] else {
            unreachable!("every callee is assembled")
        };
        if self.now.depth >= DEPTH {
            return Err(Failure::Depth);
        }
        let needed = self.now.top + routine.size;
        if needed > self.stack.len() {
            self.charge_list(needed - self.stack.len())?;
            self.stack.resize(needed, Value::Null);
        }
        self.spend_step().map(|()| routine)
    }

    fn enter(&mut self, routine: Routine, site: usize, kind: Kind) {
        self.suspended.push(self.now);
        let (base, home, depth) = (self.now.top, self.suspended.len(), self.now.depth + 1);
        self.now = Activation { site, base, top: base + routine.size, home, kind, depth };
        self.at = self.code.targets.as_slice()[routine.entry.0];
    }

    /// The caller's arm for an effect of the tor whose code is running.
    pub fn arm_for(&self, effect: usize) -> Option<Landing> {
        let suspended = self.suspended.as_slice();
        let tor = if self.now.home < suspended.len() { &suspended[self.now.home] } else { &self.now };
        let pulses = self.code.sites.as_slice()[tor.site].pulses.as_slice();
        match tor.kind {
            Kind::Source(stream) if stream == effect => pulses[0],
            Kind::Tor if effect < pulses.len() => pulses[effect],
            _ => None,
        }
    }

    pub fn fire(&mut self, effect: usize, site: usize) -> Ran {
        self.spend_step()?;
        let Some(arm) = self.arm_for(effect) else { unreachable!("a fire tests for its arm first") };
        let caller = self.suspended.as_slice()[self.now.home - 1];
        if let ([(_, payload)], Some(to)) = (self.code.sites.as_slice()[site].args.as_slice(), arm.value) {
            let value = self.fetch(*payload);
            self.stack.as_mut_slice()[position!(to, caller.base)] = value;
        }
        self.suspended.push(self.now);
        self.now =
            Activation { site, base: caller.base, home: caller.home, kind: Kind::Arm(self.now.home), ..self.now };
        self.at = self.code.targets.as_slice()[arm.target.0];
        Ok(())
    }

    /// Ends the running activation, in `branch` and with `value`.
    pub fn finish(&mut self, branch: Option<usize>, value: Value) -> Ran {
        let site = &self.code.sites.as_slice()[self.now.site];
        self.pop()?;
        let landing = match (branch, site.arms.as_slice()) {
            (Some(branch), arms @ [_, ..]) => arms[branch],
            _ => site.plain,
        };
        if let Some(to) = landing.value {
            self.stack.as_mut_slice()[position!(to, self.now.base)] = value;
        }
        self.at = self.code.targets.as_slice()[landing.target.0];
        Ok(())
    }

    /// Drops the running activation, and what its frame holds.
    fn pop(&mut self) -> Ran {
        let Some(below) = self.suspended.pop() else { unreachable!("the evaluated steps end at a stop") };
        let ended = self.now;
        self.now = below;
        let lent = &self.code.sites.as_slice()[ended.site].lent;
        if !lent.is_empty() {
            for (param, place) in lent {
                let value = std::mem::replace(&mut self.stack[ended.base + param], Value::Null);
                *self.reach(place)? = value;
            }
        }
        let (stack, mut next) = (self.stack.as_mut_slice(), below.top);
        while next < ended.top {
            if !matches!(stack[next], Value::Int(_) | Value::Bool(_) | Value::Float(_) | Value::Null) {
                stack[next] = Value::Null;
            }
            next += 1;
        }
        Ok(())
    }

    pub fn abandon(&mut self) -> Ran {
        let Kind::Arm(callee) = self.now.kind else { unreachable!("only an arm abandons") };
        self.unwinding.push((callee - 1, self.at));
        self.unwind()
    }

    /// Drops activations until the abandonment is over, or until one has steps to run.
    pub fn unwind(&mut self) -> Ran {
        let (staying, after) = self.unwinding[self.unwinding.len() - 1];
        while self.suspended.len() > staying {
            let cleanup = self.code.sites[self.now.site].abandoned;
            self.pop()?;
            if let Some(cleanup) = cleanup {
                self.at = self.code.targets[cleanup.0];
                return Ok(());
            }
        }
        self.unwinding.pop();
        self.at = after;
        Ok(())
    }
}
