// Templates that build text. The compiler writes out both calls, and takes the result of `ln` from here.

import std/io

pub tor ln {} -> { text: string }
