//! What follows the `:` of a hole, and which values it fits.

use std::fmt::Alignment;

use super::parse::malformed;
use crate::ir::{Format, Padding, Style, Type};
use crate::source::Span;
use crate::syntax::Parsed;

/// The largest width, and the most digits.
const WIDEST: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Spec {
    name: &'static str,
    pub format: Format,
}

const STYLES: [(&str, Style); 9] = [
    ("d", Style::Plain),
    ("f", Style::Plain),
    ("s", Style::Plain),
    ("S", Style::Plain),
    ("c", Style::Byte),
    ("x", Style::LowerHex),
    ("X", Style::UpperHex),
    ("b", Style::Binary),
    ("any", Style::Plain),
];

impl Spec {
    pub const ANY: Spec = Spec { name: "any", format: Format { style: Style::Plain, padding: None, digits: None } };

    /// Reads `d` or `d:0>8.2`, for the hole at `span`.
    pub fn read(written: &str, span: Span) -> Parsed<Spec> {
        let (name, layout) = written.split_once(':').unwrap_or((written, ""));
        let Some((name, style)) = STYLES.into_iter().find(|(known, _)| *known == name.trim()) else {
            let help = "the specs are `d`, `f`, `s`, `S`, `c`, `x`, `X`, `b` and `any`; a width or digits follow a second `:`, as in `{{ v:f:8.2 }}`";
            let message = if name.trim().is_empty() {
                "this hole has no spec".into()
            } else {
                format!("there is no spec `{}`", name.trim())
            };
            return malformed(span, message, help);
        };
        let Some((padding, digits)) = read_layout(layout.trim_end()) else {
            let help = format!(
                "write `[[fill]align][width][.digits]`, as in `0>4`, `<12` or `8.2`, with numbers up to {WIDEST}"
            );
            return malformed(span, format!("`{}` is not a layout", layout.trim()), help);
        };
        Ok(Spec { name, format: Format { style, padding, digits } })
    }

    pub fn is_any(&self) -> bool {
        self.name == "any"
    }

    /// Checks that it can print a `ty`. rustc judges the types that only it knows.
    pub fn check(&self, ty: &Type, span: Span) -> Parsed<()> {
        let fitting = fitting(ty);
        if !fitting.contains(&self.name) {
            return malformed(span, format!("the spec `{}` does not print a `{ty}`", self.name), advice(ty));
        }
        if self.format.digits.is_some()
            && !matches!(ty, Type::Float(_))
            && !(ty.is_opaque() && self.format.style == Style::Plain)
        {
            return malformed(
                span,
                format!("`.digits` applies to floats, and this is a `{ty}`"),
                "remove it, or convert the value with `as f64`",
            );
        }
        Ok(())
    }
}

/// The specs that print a `ty`, the usual one first.
fn fitting(ty: &Type) -> &'static [&'static str] {
    match ty {
        _ if *ty == Type::U8 => &["d", "f", "c", "x", "X", "b", "any"],
        Type::Int(_) => &["d", "f", "x", "X", "b", "any"],
        Type::Float(_) => &["f", "d", "any"],
        Type::Bool => &["any"],
        Type::Text(_) => &["s", "any"],
        Type::Handle(name) if &**name == "String" => &["S"],
        Type::Host(_) | Type::Inferred => &["s", "d", "f", "c", "x", "X", "b", "any"],
        _ => &[],
    }
}

pub fn usual_spec(ty: &Type) -> Option<&'static str> {
    fitting(ty).first().copied()
}

/// How to print a `ty`.
pub fn advice(ty: &Type) -> String {
    match (usual_spec(ty), ty) {
        (Some(spec), _) => format!("write `:{spec}` after the expression"),
        (None, Type::Optional(_)) => "unwrap it with `.?`, or give a fallback with `orelse`".into(),
        (None, Type::Array(..) | Type::Slice(..)) => {
            "print its elements in `{% for x in items %}` ... `{% endfor %}`".into()
        }
        (None, _) => "a hole prints a number, a string or a boolean; give each part a hole of its own".into(),
    }
}

/// Reads `[[fill]align][width][.digits]`.
fn read_layout(layout: &str) -> Option<(Option<Padding>, Option<usize>)> {
    let alignment = |text: &str| match text.bytes().next()? {
        b'<' => Some(Alignment::Left),
        b'^' => Some(Alignment::Center),
        b'>' => Some(Alignment::Right),
        _ => None,
    };
    let first = layout.chars().next().unwrap_or(' ');
    let after = layout.get(first.len_utf8()..).unwrap_or_default();
    let (fill, align, numbers) = match (alignment(after), alignment(layout)) {
        (Some(align), _) => (first, align, &after[1..]),
        (None, Some(align)) => (' ', align, after),
        (None, None) => (' ', Alignment::Right, layout.trim_start()),
    };
    let number = |text: &str| text.parse().ok().filter(|&number| number <= WIDEST && !text.starts_with('+'));
    let (width, digits) = match numbers.split_once('.') {
        Some((width, digits)) => (width, Some(number(digits)?)),
        None => (numbers, None),
    };
    Some((if width.is_empty() { None } else { Some(Padding { fill, align, width: number(width)? }) }, digits))
}
