//! Prints a value that the compiler holds, with the code that generated programs use.

use koru_format::{Binary, Buffer, Byte, Fixed, Integer, LowerHex, Padded, Piece, UpperHex};

use crate::ir::{Float, Format, Padding, Style, Type, Value};

/// Adds what a `Put` of `value` adds to a text. There the spec `c` makes U+FFFD of a byte above 127, which a whole
/// program's stream would take as it is.
pub fn render(value: &Value, ty: &Type, format: &Format, out: &mut String) {
    let (piece, mut buffer) = (Known { value, ty, format }, Buffer::for_text());
    match format.padding {
        Some(Padding { fill, align, width }) => Padded { piece, fill, align, width }.write(&mut buffer),
        None => piece.write(&mut buffer),
    }
    out.push_str(&buffer.to_text());
}

struct Known<'a> {
    value: &'a Value,
    ty: &'a Type,
    format: &'a Format,
}

impl Piece for Known<'_> {
    fn write(self, out: &mut Buffer) {
        match (self.value, self.ty) {
            (&Value::Int(byte), _) if self.format.style == Style::Byte => Byte(byte as u8).write(out),
            (&Value::Int(bits), Type::Int(int)) if !int.signed => self.integer(bits as u128, out),
            (&Value::Int(value), _) => self.integer(value, out),
            (&Value::Float(value), Type::Float(Float::F32)) => self.float(value as f32, out),
            (&Value::Float(value), _) => self.float(value, out),
            (Value::Bool(value), _) => value.write(out),
            (Value::Text(text), _) => text.write(out),
            (Value::Null | Value::List(_) | Value::Source(..) | Value::Fragment(_), ty) => {
                unreachable!("no spec accepts a `{ty}`")
            }
        }
    }
}

impl Known<'_> {
    fn integer(&self, value: impl Integer + Piece, out: &mut Buffer) {
        match self.format.style {
            Style::LowerHex => LowerHex(value).write(out),
            Style::UpperHex => UpperHex(value).write(out),
            Style::Binary => Binary(value).write(out),
            Style::Plain | Style::Debug | Style::Byte => value.write(out),
        }
    }

    fn float(&self, value: impl koru_format::Float, out: &mut Buffer) {
        match self.format.digits {
            Some(digits) => Fixed(value, digits).write(out),
            None => value.write_shortest(out),
        }
    }
}
