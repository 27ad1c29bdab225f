// Templates that build text. The compiler writes out `ln` and `fmt.blk`.

import std/io
