//! An index: a hash table in which each bucket is a treap of rows, ordered by key and then by position.
//!
//! The hash ends in a multiply-shift by a secret, which is universal, so keys cannot be chosen to collide. The trees
//! keep the rows of one key in row order, and every operation logarithmic however many rows share a key.
//!
//! The table doubles as rows arrive. All links are in one array, so that a bucket and a child are changed by the same
//! steps. The low bits of a link hold a node, which is a position plus one, or else 0:
//!
//! ```text
//! links = | a root for each bucket | left and right of node 1 | left and right of node 2 | ...
//! ```
//!
//! The high bits of a root are marks: one is set for each key that its bucket has had since it was empty. Most lookups
//! of an absent key end there, without reading a row.

use super::code::{Code, Formula, signature};
use super::layout::{Store, global, repeated, zero};
use super::routines::U32;
use crate::ir::{Expr, Int, ModuleId, Op, Program, TorId, Type};
use crate::name::Name;

const U64: Type = Type::Int(Int::fixed(false, 64));

pub struct Index {
    pub column: usize,
    table: Table,
    grow: TorId,
    link: TorId,
    unlink: TorId,
    seek: TorId,
}

struct Table {
    keys: Expr,
    links: Expr,
    /// The two secrets. The multiplier is odd once the first row has drawn them.
    salt: Expr,
    multiplier: Expr,
    /// How many buckets are in use, a power of two, and the shift that leaves a bucket and a mark of a hash.
    buckets: Expr,
    shift: Expr,
    most_buckets: i128,
    /// The bits of a link that hold a node.
    node_mask: i128,
    /// How many bits of a hash choose a mark.
    mark_bits: u32,
}

impl Index {
    /// An index on `column` of `store`. The tor `seed` gives a secret.
    pub fn new(program: &mut Program, store: &Store, column: usize, seed: TorId, home: ModuleId) -> Index {
        let (span, most_buckets) = (store.name.span, 2 * store.size.next_power_of_two());
        let node_bits = store.size.ilog2() + 1;
        let mark_bits = (u32::BITS - node_bits).ilog2();
        let table = Table {
            keys: store.columns[column].global.clone(),
            links: global(program, &store.name, "links", repeated(zero(&U32, span), most_buckets + 2 * store.size)),
            salt: global(program, &store.name, "salt", zero(&U64, span)),
            multiplier: global(program, &store.name, "multiplier", zero(&U64, span)),
            buckets: global(program, &store.name, "buckets", Expr::int(1, Type::USIZE, span)),
            shift: global(program, &store.name, "shift", Expr::int((u64::BITS - mark_bits).into(), U32, span)),
            most_buckets: most_buckets as i128,
            node_mask: (1 << node_bits) - 1,
            mark_bits,
        };
        let name = |verb: &str| (Name::new(&format!("{verb}-{}", store.name), span), home);
        let of_row = signature(&[("position", Type::USIZE)], None, span);
        let of_key = [("key", store.columns[column].ty.clone()), ("from", Type::USIZE)];
        let link = Code::tor(program, name("link"), of_row.clone(), |code, params| {
            table.link(code, &params[0]);
            None
        });
        let grow = Code::tor(program, name("grow"), signature(&[("rows", Type::USIZE)], None, span), |code, params| {
            table.double(code, seed);
            code.count_to(params[0].clone(), |code, position| _ = code.call(link, vec![position.clone()]));
            None
        });
        let unlink = Code::tor(program, name("unlink"), of_row, |code, params| {
            table.unlink(code, &params[0]);
            None
        });
        let seek = Code::tor(program, name("seek"), signature(&of_key, Some(Type::USIZE), span), |code, params| {
            Some(table.seek(code, &params[0], &params[1]))
        });
        Index { column, table, grow, link, unlink, seek }
    }

    /// Makes room for a row after the `rows` that there are.
    pub fn reserve(&self, code: &mut Code<'_>, rows: &Expr) {
        let Table { buckets, most_buckets, .. } = &self.table;
        let is_crowded = rows.at_least(buckets.with(Op::Shr, 2)).and(buckets.below(*most_buckets));
        code.when(is_crowded, |code| _ = code.call(self.grow, vec![rows.clone()]));
    }

    /// Adds the row at `position`, whose key is in place.
    pub fn link(&self, code: &mut Code<'_>, position: &Expr) {
        code.call(self.link, vec![position.clone()]);
    }

    /// Drops the row at `position`, whose key is still in place.
    pub fn unlink(&self, code: &mut Code<'_>, position: &Expr) {
        code.call(self.unlink, vec![position.clone()]);
    }

    /// Drops every row in the bucket of the row at `position`.
    pub fn forget(&self, code: &mut Code<'_>, position: &Expr) {
        let (bucket, _) = self.table.bucket(code, &self.table.keys.at(position));
        code.set(&self.table.links.at(&bucket), 0);
    }

    /// The lowest position at or after `from` that has `key`, or else the largest `usize`.
    pub fn seek(&self, code: &mut Code<'_>, key: &Expr, from: &Expr) -> Expr {
        code.ask(self.seek, vec![key.clone(), from.clone()])
    }
}

impl Table {
    /// Leaves twice as many buckets, all empty. The first time, it draws the secrets.
    fn double(&self, code: &mut Code<'_>, seed: TorId) {
        code.when(self.multiplier.equals(0), |code| {
            let (salt, multiplier) = (code.ask(seed, Vec::new()), code.ask(seed, Vec::new()));
            code.set(&self.salt, salt);
            code.set(&self.multiplier, multiplier.with(Op::BitOr, 1));
        });
        code.count_to(self.buckets.clone(), |code, bucket| code.set(&self.links.at(bucket), 0));
        code.set(&self.buckets, self.buckets.times(2));
        code.set(&self.shift, self.shift.minus(1));
    }

    /// Only the high bits are well mixed. The first round is a bijection that breaks up runs of keys.
    fn hash(&self, code: &mut Code<'_>, word: &Expr) -> Expr {
        let mixed = code.keep("mixed", word.cast(&U64).with(Op::BitXor, &self.salt).times(0x9e37_79b9_7f4a_7c15));
        mixed.with(Op::BitXor, mixed.with(Op::Shr, 32)).times(&self.multiplier)
    }

    /// The bucket of `key`, and its mark.
    fn bucket(&self, code: &mut Code<'_>, key: &Expr) -> (Expr, Expr) {
        let mut word = key.cast(&U64);
        if matches!(key.ty, Type::Int(int) if int.bits > 64) {
            word = word.with(Op::BitXor, self.hash(code, &key.with(Op::Shr, 64)));
        }
        let hash = self.hash(code, &word);
        let high = code.keep("high", hash.with(Op::Shr, &self.shift));
        let mark = Expr::int(self.node_mask + 1, U32, code.span)
            .with(Op::Shl, high.with(Op::BitAnd, (1 << self.mark_bits) - 1));
        (code.keep("bucket", high.with(Op::Shr, i128::from(self.mark_bits)).cast(&Type::USIZE)), mark)
    }

    fn follow(&self, link: &Expr) -> Expr {
        self.links.at(link).with(Op::BitAnd, self.node_mask).cast(&Type::USIZE)
    }

    /// Lets `link` hold `node`, and keeps its marks.
    fn point(&self, code: &mut Code<'_>, link: &Expr, node: &Expr) {
        let marks = self.links.at(link).with(Op::BitAnd, i128::from(u32::MAX) - self.node_mask);
        code.set(&self.links.at(link), marks.with(Op::BitOr, node.cast(&U32)));
    }

    fn left(&self, node: &Expr) -> Expr {
        node.times(2).plus(self.most_buckets - 2)
    }

    fn right(&self, node: &Expr) -> Expr {
        self.left(node).plus(1)
    }

    /// Whether `node` comes before a row with `key` at `position`.
    fn precedes(&self, code: &mut Code<'_>, node: &Expr, key: &Expr, position: &Expr) -> Expr {
        let own = code.keep("own", self.keys.at(&node.minus(1)));
        let earlier = own.equals(key).with(Op::BitAnd, node.minus(1).below(position));
        code.keep("precedes", own.below(key).with(Op::BitOr, earlier))
    }

    /// Moves `link` and `node` one level down, towards a row with `key` at `position`.
    fn descend(&self, code: &mut Code<'_>, [link, node]: [&Expr; 2], key: &Expr, position: &Expr) {
        let precedes = self.precedes(code, node, key, position);
        code.set(link, self.left(node).plus(precedes.cast(&Type::USIZE)));
        code.set(node, self.follow(link));
    }

    /// Whether `node` belongs above `other`.
    fn outranks(&self, code: &mut Code<'_>, node: &Expr, other: &Expr) -> Expr {
        self.hash(code, node).above(self.hash(code, other))
    }

    fn seek(&self, code: &mut Code<'_>, key: &Expr, from: &Expr) -> Expr {
        let (bucket, mark) = self.bucket(code, key);
        let is_marked = self.links.at(&bucket).with(Op::BitAnd, mark).differs(0);
        let node = code.keep("node", self.follow(&bucket).or_else(&is_marked, 0));
        let (link, found) = (code.keep("link", bucket), code.keep("found", code.number(0)));
        code.repeat_while(node.differs(0), |code| {
            let matches = self.keys.at(&node.minus(1)).equals(key).with(Op::BitAnd, node.above(from));
            code.set(&found, node.or_else(&matches, &found));
            self.descend(code, [&link, &node], key, from);
        });
        found.minus(1)
    }

    fn link(&self, code: &mut Code<'_>, position: &Expr) {
        let (key, new) = (code.keep("key", self.keys.at(position)), code.keep("new", position.plus(1)));
        let (bucket, mark) = self.bucket(code, &key);
        code.set(&self.links.at(&bucket), self.links.at(&bucket).with(Op::BitOr, mark));
        let (node, link) = (code.keep("node", self.follow(&bucket)), code.keep("link", bucket));
        code.scope(|code, placed| {
            code.repeat_while(node.differs(0), |code| {
                let outranks = self.outranks(code, &new, &node);
                code.when(outranks, |code| code.leave(placed));
                self.descend(code, [&link, &node], &key, position);
            });
        });
        self.point(code, &link, &new);
        // What stood here is split between the two sides of the new node.
        let (lower, upper) = (code.keep("lower", self.left(&new)), code.keep("upper", self.right(&new)));
        code.repeat_while(node.differs(0), |code| {
            let precedes = self.precedes(code, &node, &key, position);
            code.either(
                precedes,
                |code| self.hang(code, &lower, &node, self.right(&node)),
                |code| self.hang(code, &upper, &node, self.left(&node)),
            );
        });
        code.set(&self.links.at(&lower), 0);
        code.set(&self.links.at(&upper), 0);
    }

    fn unlink(&self, code: &mut Code<'_>, position: &Expr) {
        let key = code.keep("key", self.keys.at(position));
        let (bucket, _) = self.bucket(code, &key);
        let (node, link) = (code.keep("node", self.follow(&bucket)), code.keep("link", bucket.clone()));
        code.repeat_while(node.differs(position.plus(1)), |code| self.descend(code, [&link, &node], &key, position));
        // Its two sides are merged in its place.
        let lower = code.keep("lower", self.follow(&self.left(&node)));
        let upper = code.keep("upper", self.follow(&self.right(&node)));
        code.repeat_while(lower.differs(0).and(upper.differs(0)), |code| {
            let outranks = self.outranks(code, &lower, &upper);
            code.either(
                outranks,
                |code| self.hang(code, &link, &lower, self.right(&lower)),
                |code| self.hang(code, &link, &upper, self.left(&upper)),
            );
        });
        self.point(code, &link, &lower.with(Op::BitOr, &upper));
        let root = self.links.at(&bucket);
        code.set(&root, root.times(self.follow(&bucket).differs(0).cast(&U32)));
    }

    /// Hangs `node` at `link`, then moves both on to `child`, one of that node's own links.
    fn hang(&self, code: &mut Code<'_>, link: &Expr, node: &Expr, child: Expr) {
        self.point(code, link, node);
        code.set(link, child);
        code.set(node, self.follow(link));
    }
}
