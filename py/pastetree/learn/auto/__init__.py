"""The most accurate readable tree that we know how to find."""
