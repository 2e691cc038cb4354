"""The parts of `upcard setup`."""
