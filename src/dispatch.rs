//! Run-time CPU dispatch: one portable binary whose hot loops use the widest vectors of the CPU that runs it.

/// Calls `work`, compiled for the widest vector unit of this CPU.
///
/// `work` is compiled once for each unit, and gains only if it is marked `#[inline(always)]`. It is simply called on
/// other architectures, without `std`, and in debug builds, where nothing is vectorized.
#[inline(always)]
pub fn dispatch<R>(work: impl FnOnce() -> R) -> R {
    dispatch_with(
        (),
        (),
        (),
        (),
        #[inline(always)]
        |(), (), (), ()| work(),
    )
}

/// Like [`dispatch`], with four values that travel in registers. What a closure captures goes through memory.
#[inline(always)]
pub fn dispatch_with<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))]
    return x86::dispatch(a, b, c, d, work);
    #[cfg(not(all(target_arch = "x86_64", feature = "std", not(debug_assertions))))]
    work(a, b, c, d)
}

/// Like [`dispatch_with`], for a loop over `items`. It runs in place if they are too few to pay for a call.
#[inline(always)]
pub fn dispatch_over<I: Iterator, B, C, D, R>(items: I, b: B, c: C, d: D, work: impl FnOnce(I, B, C, D) -> R) -> R {
    const FEWEST: usize = 64;
    if cfg!(debug_assertions) || items.size_hint().1.is_some_and(|most| most < FEWEST) {
        return work(items, b, c, d);
    }
    aside();
    dispatch_with(items, b, c, d, work)
}

/// A copy that a loop can keep in a register. It goes home when the loop ends, in whatever way.
#[derive(Debug)]
pub struct Nearby<'h, T: Copy> {
    pub value: T,
    home: &'h mut T,
}

impl<'h, T: Copy> Nearby<'h, T> {
    #[inline(always)]
    pub fn of(home: &'h mut T) -> Self {
        Nearby { value: *home, home }
    }
}

impl<T: Copy> Drop for Nearby<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.home = self.value;
    }
}

/// Has rustc lay out the branch that calls it away from the others, which then save no registers for its sake.
#[cold]
#[inline(always)]
pub fn aside() {}

/// `value`, of which the optimizer then knows nothing. It costs a register.
#[inline(always)]
pub fn opaque(value: usize) -> usize {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    {
        let mut value = value;
        // SAFETY: it is a comment.
        unsafe { core::arch::asm!("/* {0} */", inout(reg) value, options(nomem, nostack, preserves_flags)) };
        value
    }
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    value
}

/// A vector unit that loops are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VectorUnit {
    /// Whatever the build's own target has.
    Baseline = 1,
    /// With the rest of x86-64-v3.
    Avx2,
    /// With the rest of x86-64-v4.
    Avx512,
}

/// The unit that [`dispatch`] would use now.
#[cfg(feature = "alloc")]
#[inline]
pub fn vector_unit() -> VectorUnit {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))]
    return x86::chosen();
    #[cfg(not(all(target_arch = "x86_64", feature = "std", not(debug_assertions))))]
    VectorUnit::Baseline
}

/// Keeps [`dispatch`] at or below `limit` from now on, and gives the unit that it will use. Benchmarks need this.
pub fn limit_vector_unit(limit: VectorUnit) -> VectorUnit {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))]
    return x86::choose(limit);
    #[cfg(not(all(target_arch = "x86_64", feature = "std", not(debug_assertions))))]
    limit.min(VectorUnit::Baseline)
}

#[cfg(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))]
mod x86 {
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
    use std::is_x86_feature_detected as has;

    use super::VectorUnit;

    const UNKNOWN: u8 = 0;
    const AVX2: u8 = VectorUnit::Avx2 as u8;
    const AVX512: u8 = VectorUnit::Avx512 as u8;

    /// Only [`choose`] writes it, and never with a unit that the CPU lacks.
    static CHOSEN: AtomicU8 = AtomicU8::new(UNKNOWN);

    /// Out of line, so that a loop too short to come here pays for none of it.
    #[inline(never)]
    pub fn dispatch<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
        match CHOSEN.load(Relaxed) {
            // SAFETY: `detect` found every feature that the function enables.
            AVX512 => unsafe { with_avx512(a, b, c, d, work) },
            // SAFETY: likewise.
            AVX2 => unsafe { with_avx2(a, b, c, d, work) },
            UNKNOWN => first(a, b, c, d, work),
            _ => with_baseline(a, b, c, d, work),
        }
    }

    /// Apart, so that [`dispatch`] only jumps, and keeps nothing across a call.
    #[cold]
    #[inline(never)]
    fn first<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
        chosen();
        dispatch(a, b, c, d, work)
    }

    #[inline(always)]
    pub fn chosen() -> VectorUnit {
        match CHOSEN.load(Relaxed) {
            AVX512 => VectorUnit::Avx512,
            AVX2 => VectorUnit::Avx2,
            UNKNOWN => choose(VectorUnit::Avx512),
            _ => VectorUnit::Baseline,
        }
    }

    #[cold]
    pub fn choose(limit: VectorUnit) -> VectorUnit {
        let unit = detect().min(limit);
        CHOSEN.store(unit as u8, Relaxed);
        unit
    }

    fn detect() -> VectorUnit {
        let v3 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("fma") && has!("lzcnt") && has!("popcnt");
        let v4 = has!("avx512f") && has!("avx512bw") && has!("avx512cd") && has!("avx512dq") && has!("avx512vl");
        match (v3, v4) {
            (true, true) => VectorUnit::Avx512,
            (true, false) => VectorUnit::Avx2,
            (false, _) => VectorUnit::Baseline,
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
    fn with_avx512<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
        work(a, b, c, d)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
    fn with_avx2<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
        work(a, b, c, d)
    }

    /// Out of line like the others, so that the caller saves no registers for a copy that seldom runs.
    #[inline(never)]
    fn with_baseline<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
        work(a, b, c, d)
    }
}
