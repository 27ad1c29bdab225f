//! The operators that keep elements.

use super::{Lambda, Operator, Writer, compare, item_of};
use crate::ir::{Block, Change, Comparison, Expr, Field, For, Hold, Op, Over, Step, StepKind, Tor, Type};
use crate::name::Name;
use crate::pipelines::rust;

/// The same Koru type, holding nothing that is lent for just one fire.
pub fn kept(ty: &Type) -> Type {
    match ty {
        _ if !ty.any(&|part| matches!(part, Type::Text(Hold::Lent) | Type::Slice(_, Hold::Lent))) => ty.clone(),
        Type::Text(_) => Type::OWNED_TEXT,
        Type::Slice(element, _) if !element.has_host() => Type::Slice(element.clone(), Hold::Owned),
        Type::Array(element, length) if matches!(**element, Type::Slice(..) | Type::Array(..)) => {
            Type::Array(kept(element).into(), *length)
        }
        Type::Optional(inner) => Type::Optional(kept(inner).into()),
        Type::Record(record) => {
            Type::record(record.fields.iter().map(|field| Field { ty: kept(&field.ty), ..field.clone() }).collect())
        }
        _ => ty.clone(),
    }
}

pub(super) fn keeping(value: Expr) -> Expr {
    let ty = kept(&value.ty);
    value.converted(&ty)
}

fn length(collection: &Expr) -> Expr {
    collection.clone().unary(Op::Len, Type::USIZE)
}

impl Writer<'_> {
    fn empty(&self, ty: Type) -> Expr {
        Expr::op(Op::Empty, Vec::new(), ty, self.span)
    }

    fn buffer(&mut self, hint: &str, element: Type, out: &mut Block) -> Expr {
        self.program.keep(hint, self.empty(Type::Buffer(element.into())), out)
    }

    fn table(&mut self, key: &Type, out: &mut Block) -> Expr {
        self.program.keep("numbers", self.empty(Type::Table(kept(key).into())), out)
    }

    fn change(&self, place: &Expr, change: Change) -> Step {
        StepKind::Collect { place: place.clone(), change }.at(self.span)
    }

    fn push(&self, buffer: &Expr, value: Expr) -> Step {
        self.change(buffer, Change::Push(value))
    }

    fn find(&mut self, table: &Expr, key: Expr, out: &mut Block) -> Expr {
        let found = Expr::op(Op::Find, vec![table.clone(), key], Type::Optional(Type::USIZE.into()), self.span);
        self.program.keep("found", found, out)
    }

    /// Gives the number of `key`, which stays usable, and whether it is new. A Rust key is cloned only if so.
    fn number(&mut self, table: &Expr, key: &Expr, out: &mut Block) -> (Expr, Expr) {
        let known = self.program.keep("known", length(table), out);
        let (local, mut number) = self.local("number", Type::USIZE);
        let intern = self.change(table, Change::Intern { key: keeping(rust::cloned(key)), number: local });
        if key.ty.has_host() {
            let found = self.find(table, key.clone(), out);
            number = self.program.keep(
                "number",
                Expr::op(Op::OrElse, vec![found, known.clone()], Type::USIZE, self.span),
                out,
            );
            out.push(Step::branch(compare(&number, Comparison::Eq, known.clone()), vec![intern], Block::new()));
        } else {
            out.push(intern);
        }
        (number.clone(), compare(&number, Comparison::Eq, known))
    }

    /// Hands each element of `buffer` to the steps that `body` writes. Rust values are moved out of it.
    fn drain(&mut self, buffer: &Expr, reverse: bool, body: impl FnOnce(&mut Self, Expr) -> Block) -> Step {
        let (item, read) = self.local("item", buffer.ty.element().unwrap_or(Type::Error));
        let over = match buffer.ty.has_host() {
            true => Over::Iterator(buffer.clone().unary(Op::Drain, buffer.ty.clone())),
            false => Over::Items(buffer.clone()),
        };
        let body = body(self, read);
        StepKind::For(Box::new(For { item, over, reverse, keep: None, body, parallel: false })).at(self.span)
    }

    /// Runs `source` to its end, into a new buffer.
    fn gather(&mut self, source: &Expr, out: &mut Block) -> Expr {
        let buffer = self.buffer("elements", kept(&item_of(&source.ty)), out);
        out.push(self.run(source, |writer, element| vec![writer.push(&buffer, keeping(element))]));
        buffer
    }
}

impl Operator<'_> {
    pub fn reverse(mut self, from: Expr) -> Expr {
        let (from, mut steps) = (self.input("from", from), Block::new());
        let (item, buffer) = (item_of(&from.ty), self.writer.gather(&from, &mut steps));
        steps.push(self.writer.drain(&buffer, true, |writer, element| vec![writer.fire(element.converted(&item))]));
        self.finish(item, steps)
    }

    pub fn order_by(mut self, from: Expr, key: Lambda, descending: bool) -> Expr {
        let (from, key, span) = (self.input("from", from), self.capture(key), self.writer.span);
        let (item, is_own_key) = (item_of(&from.ty), key.body.as_local() == Some(key.item));
        let blank = |ty: &Type| Expr { ty: kept(ty), ..Expr::error(span) };
        let fields = [("key", blank(&key.body.ty)), ("item", blank(&item))];
        let entry = self.writer.record(fields[..if is_own_key { 1 } else { 2 }].to_vec()).ty;
        let mut steps = Block::new();
        let buffer = self.writer.buffer("entries", entry.clone(), &mut steps);
        steps.push(self.writer.apply(&from, key, |writer, element, key, steps| {
            let values: Vec<_> = (!is_own_key).then_some(key).into_iter().chain([element]).map(keeping).collect();
            steps.push(writer.push(&buffer, Expr::op(Op::Record((0..values.len()).collect()), values, entry, span)));
        }));
        steps.push(self.writer.change(&buffer, Change::Sort { descending }));
        let element = |entry: Expr| entry.field(usize::from(!is_own_key)).converted(&item);
        steps.push(self.writer.drain(&buffer, false, |writer, entry| vec![writer.fire(element(entry))]));
        self.finish(item, steps)
    }

    pub fn distinct(mut self, from: Expr) -> Expr {
        let (from, mut steps) = (self.input("from", from), Block::new());
        let table = self.writer.table(&item_of(&from.ty), &mut steps);
        steps.push(self.writer.run(&from, |writer, element| {
            let mut steps = Block::new();
            let (_, is_new) = writer.number(&table, &element, &mut steps);
            steps.push(Step::branch(is_new, vec![writer.fire(element)], Block::new()));
            steps
        }));
        self.finish(item_of(&from.ty), steps)
    }

    pub fn group_by(mut self, from: Expr, key: Lambda) -> Expr {
        let (from, key, mut steps) = (self.input("from", from), self.capture(key), Block::new());
        let (element, key_type) = (kept(&item_of(&from.ty)), kept(&key.body.ty));
        let members = Type::Buffer(element.clone().into());
        let table = self.writer.table(&key_type, &mut steps);
        let keys = self.writer.buffer("keys", key_type, &mut steps);
        let groups = self.writer.buffer("groups", members.clone(), &mut steps);
        steps.push(self.writer.apply(&from, key, |writer, element, key, steps| {
            let key = writer.program.keep("key", key, steps);
            let (number, is_new) = writer.number(&table, &key, steps);
            let opening = vec![writer.push(&keys, keeping(key)), writer.push(&groups, writer.empty(members.clone()))];
            steps.push(Step::branch(is_new, opening, Block::new()));
            steps.push(writer.push(&groups.clone().index(number), keeping(element)));
        }));
        let (next, mut item) = (self.writer.program.keep("next", self.writer.count(0), &mut steps), Type::Error);
        steps.push(self.writer.drain(&keys, false, |writer, key| {
            let items = groups
                .index(next.clone())
                .unary(Op::Drain, members)
                .converted(&Type::Slice(element.into(), Hold::Owned));
            let group = writer.record(vec![("key", key), ("items", items)]);
            item = group.ty.clone();
            vec![writer.fire(group), writer.increment(&next)]
        }));
        self.finish(item, steps)
    }

    /// The rows of `with` stand in one buffer. `first` leads from the number of a key to its first row, and `next`
    /// from each row to the next one with its key, or to 0, which can never be a next row.
    pub fn join(mut self, from: Expr, with: Expr, left: Lambda, right: Lambda) -> Expr {
        let (from, with) = (self.input("from", from), self.input("with", with));
        let (left, right, mut steps) = (self.capture(left), self.capture(right), Block::new());
        let table = self.writer.table(&right.body.ty, &mut steps);
        let rows = self.writer.buffer("rows", kept(&item_of(&with.ty)), &mut steps);
        let [first, last, next] =
            ["first", "last", "next"].map(|hint| self.writer.buffer(hint, Type::USIZE, &mut steps));
        steps.push(self.writer.apply(&with, right, |writer, element, key, steps| {
            let key = writer.program.keep("key", key, steps);
            let ((number, is_new), row) = (writer.number(&table, &key, steps), length(&rows));
            let opening = vec![writer.push(&first, row.clone()), writer.push(&last, row.clone())];
            let mut linking = Block::new();
            let previous = writer.program.keep("previous", last.clone().index(number.clone()), &mut linking);
            linking.extend([Step::set(next.clone().index(previous), row.clone()), Step::set(last.index(number), row)]);
            steps.push(Step::branch(is_new, opening, linking));
            steps.extend([writer.push(&next, writer.count(0)), writer.push(&rows, keeping(element))]);
        }));
        let mut item = Type::Error;
        steps.push(self.writer.apply(&from, left, |writer, element, key, steps| {
            let key = writer.program.keep("key", key, steps);
            let found = writer.find(&table, keeping(key), steps);
            let (label, (var, row), span) = (writer.program.label(), writer.local("row", Type::USIZE), writer.span);
            let pair = writer
                .record(vec![("left", rust::cloned(&element)), ("right", rust::cloned(&rows.index(row.clone())))]);
            item = pair.ty.clone();
            let mut body = vec![writer.fire(pair)];
            let following = writer.program.keep("following", next.index(row), &mut body);
            let has_more = compare(&following, Comparison::Ne, writer.count(0));
            body.push(Step::branch(
                has_more,
                vec![StepKind::Again { label, values: vec![(var, following)] }.at(span)],
                Block::new(),
            ));
            let vars = vec![(var, first.index(found.clone().unary(Op::Unwrap, Type::USIZE)))];
            steps.push(Step::branch(
                super::is_some(&found),
                vec![StepKind::Loop { label, vars, body }.at(span)],
                Block::new(),
            ));
        }));
        self.finish(item, steps)
    }

    /// Pairs `from` with any source, which is run to its end first. Where only lazy operators feed `with`, the
    /// pass that fuses sources steps through it instead.
    pub fn zip(mut self, from: Expr, with: Expr) -> Expr {
        let (from, with, mut steps) = (self.input("from", from), self.input("with", with), Block::new());
        let buffer = self.writer.gather(&with, &mut steps);
        let item = self.pair_by_position(&from, [self.writer.count(0), length(&buffer)], Some(buffer), &mut steps);
        self.name = Name::new(BUFFERED_ZIP, self.name.span);
        self.finish(item, steps)
    }
}

/// No tor of the user's can have this name.
const BUFFERED_ZIP: &str = "zip with a buffer";

/// Whether `tor` was written by [`Operator::zip`].
pub fn is_buffered_zip(tor: &Tor) -> bool {
    tor.name.is(BUFFERED_ZIP)
}
