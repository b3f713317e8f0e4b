"""The shortest form of an expression that is proved equal to it."""
