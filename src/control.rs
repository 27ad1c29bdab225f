//! How generated code stops a producer, and leaves from inside an arm.

use core::convert::Infallible;
use core::ops::ControlFlow::{self, Break, Continue};

/// An arm abandons the tor that fired it.
#[derive(Debug)]
pub struct Stop;

/// What a fire gives, and what a tor with effects ends in.
pub type Resumed<T> = ControlFlow<Stop, T>;

/// The handler of an async tor that Koru calls.
#[derive(Debug)]
pub enum Never {}

/// The type that rustc expects of a Rust step that ends a path on which a branch is owed.
#[derive(Debug)]
pub enum EndsInNoBranch {}

/// The end of a tor that no arm can abandon.
#[inline(always)]
pub fn finished<T>(end: Resumed<T>) -> T {
    match end {
        Continue(value) => value,
        Break(Stop) => unreachable(),
    }
}

/// Stands where Koru's checks have shown that control never comes.
#[cold]
#[track_caller]
pub const fn unreachable() -> ! {
    panic!("control reached a point that Koru had ruled out")
}

/// Stands for code that has an error. It has any type, so that no other error follows.
pub const fn any<T>() -> T {
    unreachable()
}

/// The first half of `?`. The second is a real `?` on what this breaks with.
#[diagnostic::on_unimplemented(
    message = "the `?` operator cannot be applied to `{Self}`",
    label = "expected a `Result` or an `Option`"
)]
pub trait Try {
    type Output;
    type Failure;
    fn branch(self) -> ControlFlow<Self::Failure, Self::Output>;
}

impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Failure = Result<Infallible, E>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Failure, T> {
        match self {
            Ok(value) => Continue(value),
            Err(error) => Break(Err(error)),
        }
    }
}

impl<T> Try for Option<T> {
    type Output = T;
    type Failure = Option<Infallible>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Failure, T> {
        self.map_or(Break(None), Continue)
    }
}

impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;
    type Failure = ControlFlow<B, Infallible>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Failure, C> {
        self.map_break(Break)
    }
}
