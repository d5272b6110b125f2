"""Pieces of regular expression that several rules share."""

import re

from ...model.numbers.months import MONTHS

CAPITALISED = r"(?:(?:[A-Z]\.){1,2}|St\.|[A-ZÀ-ÖØ-Þ](?:\w|-(?=[^\W\d])|['’](?=[A-Z]))*(?![\w&-]))"
NAME = rf"{CAPITALISED}(?: (?:(?:of|de|von|van|du|da|la|bin) )?{CAPITALISED})*"
MONTH = f"(?:{'|'.join(MONTHS)})"
PREPOSITIONS = (
    "of|in|on|at|to|for|from|with|by|against|into|over|under|near|between|during|as|through|across|about|"
    "among|upon|within"
)
# Capitalised only because they open a sentence, or else no name.
NOT_A_NAME = re.compile(
    rf"(?:{MONTH}|(?i:{PREPOSITIONS}|an?|the|he|she|it|they|we|his|her|its|their|this|that|these|those|there|then|both|"
    r"after\w*|before|later|however|meanwhile|also|although|though|while|when|but|and|yet|so|thus|some|many|most|all|"
    r"each|other|others|another|one|two|three|several|next|first|last|since|despite|following|once|only|soon|now|such|"
    r"no|not|if|because|until|today|early|late|further\w*|moreover|nevertheless|instead|even|\w{4,}ly))\b"
)


def mentions(text: str, words: str) -> int:
    """How often `words` occur in `text` as whole words, in any case."""
    text, words = text.lower(), words.lower()
    count, at = 0, text.find(words)
    while at >= 0:
        end = at + len(words)
        count += not (text[max(at - 1, 0) : at].isalnum() or text[end : end + 1].isalnum())
        at = text.find(words, at + 1)
    return count
