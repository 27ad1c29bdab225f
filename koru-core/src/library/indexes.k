// `store` declares an index, and lowering writes it out.

// A secret for the hash of one index, so that nobody can choose keys that collide.
tor seed {} -> u64
proc seed { koru::__private::stores::seed() }
