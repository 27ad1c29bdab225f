//! Expressions: as values, as places and as borrowed views.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::types::{Position, is_cloned, is_copy};
use super::usage::lends;
use super::writer::Writer;
use crate::ir::{Expr, ExprKind, Hold, LocalId, Op, Type};

impl Writer<'_> {
    /// `expr` as a value of its own.
    pub fn value(&mut self, expr: &Expr) -> TokenStream {
        self.placed(expr.span, |this| match &expr.kind {
            ExprKind::Const(value) => this.constant(value, &expr.ty),
            ExprKind::Present(effect) => rust!(this, present[#effect]),
            ExprKind::Host(code, operands) => this.host(code, operands, false),
            ExprKind::Op(op, operands) if !matches!(op, Op::Field(_) | Op::Index) => {
                this.operation(op, operands, &expr.ty)
            }
            _ => {
                let place = this.place(expr);
                if expr.as_local().is_some_and(|local| this.is_last_use(local)) {
                    place
                } else {
                    this.copied(place, &expr.ty)
                }
            }
        })
    }

    /// The value that `place` holds, which keeps it too unless it is Rust's.
    pub fn copied(&self, place: TokenStream, ty: &Type) -> TokenStream {
        let k = || self.k();
        match is_cloned(ty).then(k) {
            Some(k) => rust!(self, #k::Clone::clone(&#place)),
            None => place,
        }
    }

    fn is_last_use(&self, local: LocalId) -> bool {
        self.usage.reads.get(&local) == Some(&1)
            && !self.program[local].named
            && self.declared_in.get(&local) == Some(&self.repeats)
    }

    /// `expr` where it is only looked at. It binds tightly enough for a field, an index or a `&`.
    pub fn place(&mut self, expr: &Expr) -> TokenStream {
        self.placed(expr.span, |this| match &expr.kind {
            ExprKind::Local(local) => this.local(*local),
            ExprKind::Global(global) => this.globals.get(global).cloned().unwrap_or_else(|| {
                let field = this.unit.global_field(*global);
                if matches!(expr.ty, Type::Array(..)) {
                    rust!(this, (*state.#field))
                } else {
                    rust!(this, state.#field)
                }
            }),
            ExprKind::Const(value) => this.constant_place(value, &expr.ty),
            ExprKind::Op(Op::Field(field), operands) => {
                let base = this.place(&operands[0]);
                this.field(base, &operands[0].ty, *field)
            }
            ExprKind::Op(Op::Index, operands) => {
                let (base, index) = (this.looked_at(&operands[0]), this.value(&operands[1]));
                if matches!(operands[0].ty, Type::Text(_)) {
                    rust!(this, #base.as_bytes()[#index])
                } else {
                    rust!(this, #base[#index])
                }
            }
            ExprKind::Op(Op::Slice, operands) if expr.ty.is_opaque() => {
                let (base, range) = (this.place(&operands[0]), this.range(&operands[1..]));
                rust!(this, #base[#range])
            }
            ExprKind::Host(code, operands) => {
                let tokens = this.host(code, operands, true);
                this.enclosed(tokens)
            }
            _ => this.operand(expr),
        })
    }

    /// A place whose content is that of `expr`, though its hold may differ.
    fn looked_at(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Op(Op::Convert, operands)
                if operands[0].ty.element().is_some() && expr.ty.element().is_some() =>
            {
                self.looked_at(&operands[0])
            }
            ExprKind::Const(value) if matches!(expr.ty, Type::Text(_)) => self.constant(value, &Type::LENT_TEXT),
            _ => self.place(expr),
        }
    }

    /// A text as a `&str` that lasts to the end of the statement.
    pub fn view(&mut self, text: &Expr) -> TokenStream {
        let (k, place) = (self.k(), self.looked_at(text));
        let is_plain = text.ty == Type::LENT_TEXT && !matches!(text.kind, ExprKind::Op(Op::Convert, _));
        if is_plain { place } else { rust!(self, #k::typed::<&str>(&#place)) }
    }

    pub fn reference(&mut self, expr: &Expr) -> TokenStream {
        let place = self.looked_at(expr);
        rust!(self, &#place)
    }

    fn local(&mut self, local: LocalId) -> TokenStream {
        let placed = |mut tree: TokenTree| {
            tree.set_span(tree.span().located_at(self.at));
            tree
        };
        match self.locals.get(&local) {
            Some(tokens) => tokens.clone().into_iter().map(placed).collect(),
            // Only a flow with errors reads what it has not declared.
            None => self.constant(&crate::ir::Value::Null, &Type::Error),
        }
    }

    pub fn field(&self, base: TokenStream, ty: &Type, field: usize) -> TokenStream {
        let Type::Record(record) = ty else { return base };
        let name = crate::emit::rust_ident(&record.fields[field].name.key, self.at);
        rust!(self, #base.#name)
    }

    /// `expr` as a value that binds tightly.
    pub fn operand(&mut self, expr: &Expr) -> TokenStream {
        let tokens = self.value(expr);
        self.placed(expr.span, |this| this.enclosed(tokens))
    }

    /// `tokens`, in parentheses unless they are a path with calls, fields and indices.
    pub fn enclosed(&self, tokens: TokenStream) -> TokenStream {
        let (mut after_word, mut dots) = (false, 0);
        let is_tight = tokens.clone().into_iter().all(|tree| {
            let follows_word = std::mem::replace(&mut after_word, !matches!(tree, TokenTree::Punct(_)));
            dots = if matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == '.') { dots + 1 } else { 0 };
            match tree {
                TokenTree::Punct(punct) => matches!(punct.as_char(), '.' | ':') && dots < 2,
                TokenTree::Group(group) => matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket),
                TokenTree::Literal(literal) => !follows_word && !literal.to_string().starts_with('-'),
                TokenTree::Ident(word) => !follows_word && word != "return" && word != "break",
            }
        });
        if is_tight { tokens } else { rust!(self, (#tokens)) }
    }

    /// `expr` where a block follows it.
    pub fn condition(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Op(Op::Compare(_) | Op::And | Op::Or | Op::Not, _) => self.value(expr),
            _ => self.operand(expr),
        }
    }

    /// `value`, which rustc must coerce to a `ty`.
    pub fn typed(&self, value: TokenStream, ty: &Type) -> TokenStream {
        let (k, ty) = (self.k(), self.spell(ty));
        rust!(self, #k::typed::<#ty>(#value))
    }

    fn range(&mut self, bounds: &[Expr]) -> TokenStream {
        let (start, end) = (self.operand(&bounds[0]), bounds.get(1).map(|end| self.operand(end)));
        rust!(self, #start..#end)
    }

    fn operation(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> TokenStream {
        let k = self.k();
        match (op, operands) {
            (Op::And | Op::Or, [a, b]) => {
                let (a, b) = (self.operand(a), self.operand(b));
                if matches!(op, Op::And) { rust!(self, #a && #b) } else { rust!(self, #a || #b) }
            }
            (Op::If, [condition, a, b]) => {
                let (condition, a, b) = (self.condition(condition), self.value(a), self.value(b));
                rust!(self, (if #condition { #a } else { #b }))
            }
            (Op::Select, [condition, a, b]) => {
                let [condition, a, b] = [condition, a, b].map(|operand| self.value(operand));
                rust!(self, #k::select_unpredictable(#condition, #a, #b))
            }
            (Op::OrElse, [optional, fallback]) => {
                let (optional, fallback, name) = (self.operand(optional), self.value(fallback), self.fresh("content"));
                let content =
                    if matches!(ty, Type::Optional(_)) { rust!(self, #k::Some(#name)) } else { rust!(self, #name) };
                rust!(self, (match #optional { #k::Some(#name) => #content, #k::None => #fallback }))
            }
            (Op::Unwrap, [optional]) => {
                let optional = self.value(optional);
                rust!(self, #k::unwrap(#optional))
            }
            (Op::Convert, [value]) => self.converted(value, ty),
            (Op::Stated(_), [value]) => self.value(value),
            (Op::Concat, [a, b]) => {
                let (runtime, a, b) = (self.unit.runtime(self.at), self.view(a), self.view(b));
                rust!(self, #runtime::Str::concat(#a, #b))
            }
            (Op::Len, [sequence]) => {
                let place = self.looked_at(sequence);
                if sequence.ty.is_opaque() {
                    rust!(self, #k::Measure::of(&#place).measured().len)
                } else {
                    rust!(self, #place.len())
                }
            }
            (Op::Slice, [whole, bounds @ ..]) => {
                let base = if lends(&whole.ty, ty) { self.held(whole) } else { self.place(whole) };
                let range = self.range(bounds);
                match ty {
                    Type::Text(Hold::Owned) | Type::Slice(_, Hold::Owned) => rust!(self, #base.slice(#range)),
                    _ => rust!(self, &#base[#range]),
                }
            }
            (Op::Record(places), _) => {
                let values: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
                self.record(ty, places.iter().copied().zip(values))
            }
            (Op::Array, []) => self.typed(rust!(self, []), ty),
            (Op::Array, _) => {
                let elements: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
                rust!(self, [#(#elements),*])
            }
            (Op::Repeat, [element]) => {
                let element = self.value(element);
                self.repeat(element, ty)
            }
            (Op::Vectorizes, _) => rust!(self, #k::cfg!(not(debug_assertions))),
            (Op::Opaque, [value]) => {
                let value = self.value(value);
                rust!(self, #k::opaque(#value))
            }
            (Op::Empty, _) => self.typed(rust!(self, #k::Default::default()), ty),
            (Op::Drain, [buffer]) => {
                let place = self.place(buffer);
                rust!(self, #k::take(&mut #place))
            }
            (Op::Find, [table, key]) => {
                let key = if matches!(key.ty, Type::Text(_)) { self.view(key) } else { self.reference(key) };
                let table = self.place(table);
                rust!(self, #table.find(#key))
            }
            (Op::Within(message), [index, bound]) => {
                let (index, bound, message) = (self.value(index), self.value(bound), &**message);
                rust!(self, #k::stores::within(#index, #bound, #message))
            }
            (Op::Locate, [handle, positions, handles]) => {
                let (handle, positions, handles) = (self.value(handle), self.place(positions), self.place(handles));
                rust!(self, #k::stores::locate(#handle, &#positions, &#handles))
            }
            (Op::Source(tor), _) => self.source_of(*tor, operands),
            (Op::Quote(_) | Op::FragmentText | Op::FragmentLine, _) => rust!(self, #k::any()),
            _ => self.arithmetic(op, operands, ty),
        }
    }

    /// A record with a value for each position.
    pub fn record(&self, ty: &Type, values: impl Iterator<Item = (usize, TokenStream)>) -> TokenStream {
        let Type::Record(record) = ty else { return rust!(self, ()) };
        let (names, values): (Vec<_>, Vec<_>) =
            values.map(|(at, value)| (crate::emit::rust_ident(&record.fields[at].name.key, self.at), value)).unzip();
        let path = self.unit.record_path(record, Position::Body, self.at);
        rust!(self, #path { #(#names: #values),* })
    }

    /// An array of copies of `element`.
    pub fn repeat(&self, element: TokenStream, ty: &Type) -> TokenStream {
        let Type::Array(inner, length) = ty else { return element };
        let (k, length) = (self.k(), proc_macro2::Literal::usize_unsuffixed(*length));
        if is_copy(inner) || inner.is_opaque() {
            rust!(self, [#element; #length])
        } else {
            rust!(self, #k::repeat::<_, #length>(#element))
        }
    }
}
