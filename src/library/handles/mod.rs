//! The objects behind `*String`, `*List_i64` and the other handles. A clone of a handle is the same object.
//!
//! They are counted without atomics, so a call costs about what the collection's own method does. In return a handle
//! stays on its thread, and other threads read its content through [`Handle::share`].
#![allow(non_camel_case_types, reason = "the types have their Koru names")]

#[cfg(feature = "std")]
mod hashed;
mod list;
mod string;

use alloc::rc::Rc;
use alloc::sync::Arc;
use core::cell::RefCell;
use core::{fmt, mem};

#[cfg(feature = "std")]
pub use hashed::{Map_i64_i64, Map_string_i64, Set_i64};
pub use list::List_i64;
pub use string::String;

#[derive(Default)]
#[repr(transparent)]
pub struct Handle<T>(Rc<RefCell<Content<T>>>);

enum Content<T> {
    Own(T),
    /// Others may be reading it. The next change copies it if they still are.
    Shared(Arc<T>),
}

impl<T: Default> Default for Content<T> {
    fn default() -> Self {
        Content::Own(T::default())
    }
}

impl<T> Handle<T> {
    fn holding(content: T) -> Self {
        Handle(Rc::new(RefCell::new(Content::Own(content))))
    }

    /// A new object that starts with what [`Handle::share`] gave.
    pub fn sharing(content: &Arc<T>) -> Self {
        Handle(Rc::new(RefCell::new(Content::Shared(content.clone()))))
    }

    #[inline]
    fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        read(match &*self.0.borrow() {
            Content::Own(content) => content,
            Content::Shared(content) => content,
        })
    }
}

impl<T: Clone + Default> Handle<T> {
    /// The content as it is now, in constant time.
    pub fn share(&self) -> Arc<T> {
        let mut content = self.0.borrow_mut();
        let shared = match mem::take(&mut *content) {
            Content::Own(own) => Arc::new(own),
            Content::Shared(shared) => shared,
        };
        *content = Content::Shared(shared.clone());
        shared
    }

    /// Gives the content's memory back now, though a spent binding may hold the handle for longer.
    pub fn free(&self) {
        self.0.take();
    }

    #[inline]
    fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut content = self.0.borrow_mut();
        loop {
            match &mut *content {
                Content::Own(own) => return change(own),
                Content::Shared(_) => content.unshare(),
            }
        }
    }
}

impl<T: Clone + Default> Content<T> {
    #[cold]
    fn unshare(&mut self) {
        *self = match mem::take(self) {
            Content::Shared(shared) => Content::Own(Arc::unwrap_or_clone(shared)),
            own @ Content::Own(_) => own,
        };
    }
}

impl<T> Clone for Handle<T> {
    #[inline]
    fn clone(&self) -> Self {
        Handle(self.0.clone())
    }
}

impl<T: fmt::Debug> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.read(|content| content.fmt(f))
    }
}

impl<T: PartialEq> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.read(|left| other.read(|right| left == right))
    }
}

impl<T: Eq> Eq for Handle<T> {}
