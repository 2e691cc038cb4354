"""The house's plain values, places and refusals. They import nothing else of the house."""
