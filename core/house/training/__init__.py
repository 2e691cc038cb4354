"""Play with no chips at stake: the daily puzzle, and practice of moves and of the count."""
