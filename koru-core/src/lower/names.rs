//! The entries of a scope, as a value that is cheap to extend and to search however many it holds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::scope::{Binding, Entry};

#[derive(Clone, Default)]
pub struct Names {
    all: List,
    /// The entries that are not bindings.
    marks: List,
    innermost: Tree,
}

type List = Option<Rc<Link>>;

struct Link {
    entry: Rc<Entry>,
    outer: List,
}

/// A digital search tree: at depth `d`, bit `d` of a name's hash picks the side.
type Tree = Option<Rc<Node>>;

#[derive(Clone)]
struct Node {
    key: Rc<str>,
    entry: Rc<Entry>,
    sides: [Tree; 2],
}

impl Names {
    pub fn with(&self, entry: Entry) -> Names {
        let (entry, mut names) = (Rc::new(entry), self.clone());
        let push = |list: &mut List| *list = Some(Rc::new(Link { entry: entry.clone(), outer: list.take() }));
        push(&mut names.all);
        match &*entry {
            Entry::Binding(Binding { name, .. }) => insert(&mut names.innermost, &name.key, hash(&name.key), &entry),
            _ => push(&mut names.marks),
        }
        names
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        items(&self.all)
    }

    pub fn marks(&self) -> impl Iterator<Item = &Entry> {
        items(&self.marks)
    }

    /// The innermost binding of this name.
    pub fn binding(&self, key: &str) -> Option<&Binding> {
        let (mut node, mut bits) = (self.innermost.as_deref()?, hash(key));
        while *node.key != *key {
            (node, bits) = (node.sides[bits as usize & 1].as_deref()?, bits.rotate_right(1));
        }
        if let Entry::Binding(binding) = &*node.entry { Some(binding) } else { None }
    }
}

fn items(list: &List) -> impl Iterator<Item = &Entry> {
    std::iter::successors(list.as_deref(), |link| link.outer.as_deref()).map(|link| &*link.entry)
}

/// Copies the nodes on the way that another scope shares.
fn insert(tree: &mut Tree, key: &Rc<str>, bits: u64, entry: &Rc<Entry>) {
    match tree.as_mut().map(Rc::make_mut) {
        None => *tree = Some(Rc::new(Node { key: key.clone(), entry: entry.clone(), sides: [None, None] })),
        Some(node) if node.key == *key => node.entry = entry.clone(),
        Some(node) => insert(&mut node.sides[bits as usize & 1], key, bits.rotate_right(1), entry),
    }
}

fn hash(key: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish()
}

impl Drop for Link {
    /// A long chain of binds must not be dropped by recursion.
    fn drop(&mut self) {
        let mut outer = self.outer.take();
        while let Some(mut link) = outer.and_then(Rc::into_inner) {
            outer = link.outer.take();
        }
    }
}
