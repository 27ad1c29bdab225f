//! The text that Koru hands to Rust.

#[cfg(feature = "alloc")]
use alloc::{string::String, sync::Arc};
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, RangeBounds};
use core::ptr::NonNull;

/// Koru's `string` where it is a result, an outcome or a field: immutable text that derefs to `str`.
///
/// A literal is never allocated. Text built at run time is shared, so cloning and slicing take constant time.
///
/// ```
/// let text = koru::Str::from_static("moss bank");
/// assert_eq!(text.slice(5..), "bank");
/// assert!(text.starts_with("moss"));
/// ```
// Zig reads and narrows `start` and `length` in place, and calls back to clone or drop where `owner` is not null.
#[derive(Clone)]
#[repr(C)]
pub struct Str {
    /// With `length`, a `str` that is static or lies in `owner`.
    start: NonNull<u8>,
    length: usize,
    owner: Option<Owner>,
}

/// Nothing changes or moves the bytes of a `String` while another `Arc` shares it.
#[cfg(feature = "alloc")]
type Owner = Arc<String>;
#[cfg(not(feature = "alloc"))]
type Owner = &'static ();

// SAFETY: `start` stands for a `&str`, and both that and `Owner` are `Send` and `Sync`.
unsafe impl Send for Str {}
// SAFETY: as for `Send`.
unsafe impl Sync for Str {}

impl Str {
    /// Text that lives as long as the program.
    #[inline]
    pub const fn from_static(text: &'static str) -> Str {
        Str::within(text, None)
    }

    /// The caller sees to it that `text` is static or lies in `owner`.
    #[inline]
    const fn within(text: &str, owner: Option<Owner>) -> Str {
        Str { start: NonNull::from_ref(text).cast(), length: text.len(), owner }
    }

    /// All of the text.
    #[inline]
    pub const fn as_str(&self) -> &str {
        // SAFETY: the two fields came from a `&str`, whose bytes are static or are kept as they are by `self.owner`.
        unsafe { str::from_utf8_unchecked(core::slice::from_raw_parts(self.start.as_ptr(), self.length)) }
    }

    /// These bytes of the text, sharing its memory.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds or splits a character.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Str {
        let Str { owner, .. } = self.clone();
        Str::within(&self[(range.start_bound().cloned(), range.end_bound().cloned())], owner)
    }

    /// `left` followed by `right`.
    #[cfg(feature = "alloc")]
    pub fn concat(left: &str, right: &str) -> Str {
        Str::from([left, right].concat())
    }

    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn sharing(text: Arc<String>) -> Str {
        let Str { start, length, .. } = Str::within(&text, None);
        Str { start, length, owner: Some(text) }
    }
}

#[cfg(feature = "alloc")]
impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Str {
        if text.is_empty() { Str::default() } else { Str::from(String::from(text)) }
    }
}

#[cfg(feature = "alloc")]
impl From<&String> for Str {
    fn from(text: &String) -> Str {
        Str::from(text.as_str())
    }
}

#[cfg(feature = "alloc")]
impl From<String> for Str {
    fn from(text: String) -> Str {
        Str::sharing(Arc::new(text))
    }
}

#[cfg(feature = "alloc")]
impl From<Str> for String {
    fn from(text: Str) -> String {
        text.as_str().into()
    }
}

impl Default for Str {
    #[inline]
    fn default() -> Str {
        Str::from_static("")
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<T: ?Sized> AsRef<T> for Str
where
    str: AsRef<T>,
{
    fn as_ref(&self) -> &T {
        self.as_str().as_ref()
    }
}

impl Borrow<str> for Str {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Hash for Str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Eq for Str {}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Str) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Str) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! equalities {
    ($($left:ty, $right:ty;)*) => {$(
        impl PartialEq<$right> for $left {
            #[inline]
            fn eq(&self, other: &$right) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

equalities! { Str, Str; Str, str; str, Str; Str, &str; &str, Str; }
#[cfg(feature = "alloc")]
equalities! { Str, String; String, Str; }
