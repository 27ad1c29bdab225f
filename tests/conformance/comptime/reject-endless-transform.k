[comptime] tor again {} -> Source
again -> quote { again() }

again()
