import std/build

tor sort {}
sort|quick = _
sort|merge = _
sort|merge = _

tor hash {}
hash|fnv = _
hash|crc = _

tor absent {}

[abstract] tor hook {}
main:hook = hook.default()

std/build:variants { "main:hash": "fnv" }
std/build:variants { "main:hash": "crc" }

sort()
sort|heap()
absent()
