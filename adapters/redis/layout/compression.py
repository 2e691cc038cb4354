"""Compresses a record's JSON into text. This is a stored format.

A record is too short to compress well alone, so zlib starts from a dictionary of what most records
say. The JSON comes back byte for byte, so the dictionary gives no rule a default.
"""

import zlib
from base64 import b64decode, b64encode

_DICTIONARY = (
    b'{"table":"","number":1,"decks":6,"commitment":"","seed":"","contribution":"",'
    b'"first_round":1,"rounds":1,"cards_dealt":5,"pack":"AS2S3S4S5S6S7S8S9SJSQSKSAH2H3H4H5H6H7H8H9H'
    b'JHQHKHAD2D3D4D5D6D7D8D9DJDQDKDAC2C3C4C5C6C7C8C9CJCQCKC"}'
    b'"game":"spanish-21","game":"pontoon","game":"double-exposure","pace":"together"},'
    b'"second_upcard":"doubled":true},"absence":"timeout","hinted":true,"european","none",'
    b'"moves":["insure","decline"]},"even-money","split","rescue","wager":"insurance",'
    b'"outcome":"push","outcome":"blackjack","outcome":"dealer bust","outcome":"win",'
    b'"shoe":"","rules":{"decks":6,"penetration":0.75,"dealer_hits_soft_17":false,'
    b'"blackjack_pays":"3:2","hole_card":"peek","double_on":"any","double_after_split":true,'
    b'"max_hands":4,"resplit_aces":false,"hit_split_aces":false,"surrender":"late",'
    b'"insurance":true,"charlie":0,"side_bets":["pairs","21+3"],"hints":true,"min_bet":10,'
    b'"max_bet":500,"seats":7,"bet_seconds":20,"turn_seconds":30},'
    b'"log":[{"seat":1,"bet":{"main":10,"pairs":0,"twenty_one_plus_three":0},"kind":"bet"},'
    b'{"seat":1,"hand":1,"card":"AS","kind":"card"},'
    b'{"seat":0,"hand":1,"card":null,"kind":"card"},'
    b'{"seat":1,"hand":1,"move":"stand","situation":{"cards":["AS","KH"],"upcard":"9D","bet":10,'
    b'"hands":1,"moves":["hit","stand","double","surrender"]},"stake":0,"absence":null,'
    b'"hinted":false,"kind":"decision"},{"card":"7C","kind":"reveal"},'
    b'{"seat":1,"hand":1,"wager":"hand","outcome":"loss","stake":10,"payout":0,'
    b'"kind":"settlement"}],"format":1}'
)
"""Never edit this, even when a default changes: no stored record can be read without these bytes.

Each record names its dictionary by a checksum, so a later format may add a second one.
"""

# zlib's defaults set up 256 KB for each record, which takes longer than compressing it.
_WINDOW_BITS, _MEMORY_LEVEL = 12, 4
_LARGEST_BYTES = 2**20
"""Far more than any record holds, so that a forged value cannot fill the memory."""


def compress(json: bytes) -> str:
    """Return the JSON compressed, in Base64, since the client and backups hold only text."""
    compressor = zlib.compressobj(wbits=_WINDOW_BITS, memLevel=_MEMORY_LEVEL, zdict=_DICTIONARY)
    return b64encode(compressor.compress(json) + compressor.flush()).decode()


def decompress(text: str) -> bytes:
    """Return a stored record's JSON. Raise `ValueError` if the text is damaged."""
    if text.startswith("{"):  # Formats 1 and 2 stored the JSON itself.
        return text.encode()
    decompressor = zlib.decompressobj(zdict=_DICTIONARY)
    try:
        json = decompressor.decompress(b64decode(text), _LARGEST_BYTES)
    except zlib.error as error:
        raise ValueError(error) from None
    if not decompressor.eof:
        raise ValueError("the record is cut short, or too large")
    return json
