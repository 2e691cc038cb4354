"""Does every verdict of a year of puzzles agree with `upcard advise`?

Usage: python -m benchmarks.puzzles
"""

from itertools import chain

from tests.bot.puzzle_years import RULES, advised, check_verdict, year_of_puzzles


def main():
    for name, rules in RULES.items():
        situations = list(chain(*year_of_puzzles(rules, seed=2)))
        for situation, advice in zip(situations, advised(situations, rules), strict=True):
            for move in situation.moves:
                check_verdict(situation, move, advice, rules)
        verdicts = sum(len(each.moves) for each in situations)
        print(f"{name}: all {verdicts:,} verdicts on {len(situations):,} decisions agree")


if __name__ == "__main__":
    main()
