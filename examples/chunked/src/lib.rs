//! A decoder for the chunked bodies of HTTP/1.1. It copies nothing: each chunk is lent from the input.

use std::io::Write;

use koru::koru;

/// Splits off one line, without its CRLF.
fn line(input: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = input.windows(2).position(|pair| pair == b"\r\n")?;
    Some((&input[..end], &input[end + 2..]))
}

/// The hexadecimal size in the head of a chunk. Extensions follow a `;`.
fn size(head: &[u8]) -> Option<usize> {
    let digits = head.split(|&byte| byte == b';').next().filter(|digits| digits.iter().all(u8::is_ascii_hexdigit))?;
    usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

fn field(text: &[u8]) -> Option<(&str, &str)> {
    str::from_utf8(text).ok()?.split_once(':')
}

koru! {
    /// Decodes one body.
    #[derive(Debug, PartialEq)]
    pub tor decode<'b> { input: &'b [u8] }
    /// The data of one chunk.
    ! chunk &'b [u8]
    /// A field after the last chunk.
    ! ?trailer { name: &'b str, value: &'b str }
    /// The body ended, and these bytes follow it.
    | complete &'b [u8]
    /// More input is needed.
    | partial
    | malformed &'static str

    decode = { input }: mut rest |> #next { line(rest) }
    | none => partial
    | some (head, body) |> { size(head) }
        | none => malformed "the size of a chunk is not hexadecimal"
        | some 0 |> trailers(input: body)
            ! field f |> trailer(f.name, f.value)
            | complete after => complete after
            | partial => partial
            | malformed why => malformed why
        | some length |> { body.split_at_checked(length) }
            | some (data, [b'\r', b'\n', after @ ..]) |> chunk(data) |> { rest = after; } |> @next
            | some (_, [_, _, ..]) => malformed "a chunk is longer than its size"
            | _ => partial

    tor trailers<'b> { mut input: &'b [u8] }
    ! field { name: &'b str, value: &'b str }
    | complete &'b [u8]
    | partial
    | malformed &'static str

    trailers = #next { line(input) }
    | none => partial
    | some ([], after) => complete after
    | some (text, after) |> { field(text) }
        | some (name, value) |> field(name, value: value.trim()) |> { input = after; } |> @next
        | none => malformed "a trailer has no colon"
}

/// Writes the body to `out`, unless it is over `limit` bytes. Gives its length.
///
/// # Errors
/// If the body is cut short, malformed or too long, or a write fails.
pub fn save(input: &[u8], limit: usize, out: &mut impl Write) -> Result<usize, Box<dyn std::error::Error>> {
    let mut length = 0;
    koru! {
        decode(input)
        ! chunk data when length + data.len() > limit |> { return Err("the body is too long".into()) }
        ! chunk data |> { out.write_all(data)?; length += data.len(); }
        | complete _ -> Ok(length)
        | partial -> Err("the body is cut short".into())
        | malformed why -> Err(why.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &[u8] = b"4\r\nWiki\r\nA;part=2\r\npedia, too\r\n0\r\nExpires: never\r\n\r\nGET";

    fn saved(input: &[u8], limit: usize) -> Result<String, String> {
        let mut out = Vec::new();
        let length = save(input, limit, &mut out).map_err(|error| error.to_string())?;
        assert_eq!(length, out.len());
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn a_body_is_joined() {
        assert_eq!(saved(BODY, 14).as_deref(), Ok("Wikipedia, too"));
        assert_eq!(saved(BODY, 13).unwrap_err(), "the body is too long");
    }

    #[test]
    fn every_prefix_is_partial() {
        for end in 0..BODY.len() - "GET".len() {
            assert_eq!(saved(&BODY[..end], 99).unwrap_err(), "the body is cut short");
        }
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(saved(b"+4\r\nWiki\r\n", 99).unwrap_err(), "the size of a chunk is not hexadecimal");
        assert_eq!(saved(b"3\r\nWiki\r\n", 99).unwrap_err(), "a chunk is longer than its size");
        assert_eq!(saved(b"0\r\nExpires\r\n\r\n", 99).unwrap_err(), "a trailer has no colon");
    }

    #[test]
    fn trailers_and_the_next_request_are_lent() {
        let mut fields = Vec::new();
        let next = koru! {
            decode(input: BODY)
            ! chunk _ |> _
            ! trailer { name, value } |> { fields.push((name, value)) }
            | complete next -> Some(next)
            | partial -> None
            | malformed _ -> None
        };
        assert_eq!((fields, next), (vec![("Expires", "never")], Some(&b"GET"[..])));
    }
}
