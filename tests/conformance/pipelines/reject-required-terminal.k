// A tor with a required terminal cannot be a source.
import std/seq

tor digits { n: usize }
! digit usize
| done
digits = digit(n) => done

std/seq:count(from: source digits(n: 4))
