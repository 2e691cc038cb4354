"""Formats counts, durations and file sizes for the command line, in English only."""

from rich import filesize


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """Format a duration in whole minutes below two hours, hours below two days, or else days."""
    minutes = max(0, int(seconds // 60))
    if minutes < 120:
        return count(minutes, "minute")
    return count(minutes // 60, "hour") if minutes < 48 * 60 else count(minutes // 1440, "day")


def size(bytes_: float) -> str:
    return filesize.decimal(round(bytes_))
