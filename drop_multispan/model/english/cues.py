"""Every pattern on a question's words. Each is searched for in the question in lower case."""

import regex

# Comparing two things.

# The words that divide a question into the two things that it compares, the most telling first.
PIVOTS = ("or", "than", "compared", "versus", "vs", "until", "and", "did", "was", "were", "to")
EARLY = regex.compile(r"\b(?:first|earl\w+|before|sooner)\b")
LATE = regex.compile(r"\b(?:last|later|latest|second|after|recent\w*)\b")
LOW = regex.compile(r"\b(?:small\w*|few\w*|less\w*|least|lower|lowest|short\w*|young\w*)\b")
HIGH = regex.compile(r"\b(?:larg\w*|more|most|bigg\w*|high\w*|great\w*|long\w*|old\w*|better|heav\w+)\b")

# Comparing with a number in the question.

UNDER = regex.compile(
    rf"\b(?:under|below|within|inside|at most|no more|or (?:less|fewer|shorter))\b|(?<!at ){LOW.pattern}"
)
OVER = regex.compile(rf"\b(?:over|above|beyond|exceed\w*|at least|no (?:less|fewer))\b|(?<!no |at ){HIGH.pattern}")
INCLUSIVE = regex.compile(r"\b(?:at (?:least|most)|no (?:more|less|fewer)|or (?:more|less|fewer|\w+er))\b")
BETWEEN = regex.compile(r"between|from \S+ to|\d ?[-–] ?\d")

# Sums of three terms and more.

ADDS = regex.compile(r"\b(?:total|combin\w+|\w*together|all|overall|sum|and|or|either|both|top|three|four|five)\b|,")
GATHERS = regex.compile(r"\b(?:yards|points|older|younger|over|under|above|below|least|between)\b")
SUBTRACTS = regex.compile(
    r"\b(?:than|more|fewer|less|compared|difference|not|neither|non|other|remain\w*|left)\b|n['’]t"
)

# The operations.

_CHANGE = r"increas|decreas|chang|gr[eo]w|r[io]se|f[ae]ll|drop|declin|shr[iau]nk|\b(?:up|down)\b|than|gain|los[est]"
_PERCENT = r"per ?cent|%"

ANY_QUESTION = regex.compile("")
IN_DAYS = regex.compile(r"\bdays?\b")
IN_MONTHS = regex.compile(r"\bmonths?\b")
IN_YEARS = regex.compile(r"\byears?\b|\bold\b|\bage\b")
AVERAGE = regex.compile(r"averag|\bmean\b")
PRODUCT = regex.compile(
    r"\b(?:product|times|each|every|per|apiece|total|combined|altogether|in all|cost|worth)\b|multipl"
)
RATIO = regex.compile(r"\b(?:ratio|times|per(?! cent)|each|every|factor|multiple|average)\b|divid")
SHARE = regex.compile(rf"{_PERCENT}|\bshare\b|proportion")
PERCENT_CHANGE = regex.compile(rf"^(?=.*(?:{_PERCENT}))(?=.*(?:{_CHANGE}))")
CHANGE = regex.compile(rf"{_CHANGE}|differ|varian|mov")
RATE = regex.compile(rf"{_PERCENT}|\b(?:rate|interest|tax|discount|commission)\b")
AVERAGE_CHANGE = regex.compile(rf"^(?=.*(?:{AVERAGE.pattern}))(?=.*(?:{CHANGE.pattern}))")
RATIO_CHANGE = regex.compile(rf"^(?=.*(?:ratio\b|margin|proportion|percentage of|share of))(?=.*(?:{CHANGE.pattern}))")
THE_REST = regex.compile(r"\b(?:not|non|no|other|rest|without|except|outside|besides)\b|n['’]?t\b|remain|exclud")
NEGATES = regex.compile(r"\b(?:not|non|no|never|other than|without|except|outside|besides|apart)\b|n['’]t\b|exclud")

# The comparisons of a question that is answered by yes or no.

IS_GREATER = regex.compile(
    rf"{OVER.pattern}|increas|\b(?:gr[eo]wn?|r[io]sen?|up|improv\w+|later|after|surpass\w*|out\w+)\b"
)
IS_LESS = regex.compile(rf"{UNDER.pattern}|decreas|declin|\b(?:f[ae]ll\w*|drop\w*|shr[iau]nk|down|earlier|before)\b")
IS_EQUAL = regex.compile(r"\b(?:same|equal\w*|unchanged|identical|flat|match\w*)\b")
COMPARES_AMOUNTS = regex.compile(
    r"\b(?:than|exceed\w*|(?:in|de)creas\w+|r[io]se|f[ae]ll|gr[eo]w|(?:over|under|above|below|at least|at most) \W?\d)"
)
IS_EARLIER = EARLY
IS_LATER = LATE

AT_LEAST = regex.compile(
    r"\b(?:at least|(?:no|not) (?:less|fewer|lower)|or (?:more|above|over|higher|greater)|reach\w*)\b"
)
AT_MOST = regex.compile(r"\b(?:at most|(?:no|not) (?:more|higher|greater)|or (?:less|fewer|below|under|lower))\b")
ANY_COMPARISON = regex.compile(
    rf"{AT_LEAST.pattern}|{CHANGE.pattern}|\b(?:as \w+ as|beat\w*|top\w*|exactly|cheap\w*|ahead|behind|enough)\b"
)

# What an answer from a table must rest on.

_SUPERLATIVE = r"(?!interest|invest|request|harvest|forest|suggest|contest|protest|arrest|\w+(?:th|mid)west)\w{3,}est"
RANKS = regex.compile(rf"\b(?<!at )(?:most|least|top|best|worst|m(?:ax|in)(?:imum)?|{_SUPERLATIVE})\b")
BY_POSITION = regex.compile(
    r"\b(?:first|second|third|last|next|previous|prior|preceding|both|other|others|rest|remaining|except|exclud\w+)\b"
)
SUMS_UP = regex.compile(rf"{AVERAGE.pattern}|\b(?:total|sum|combined|altogether|in all|overall)\b")
GATHERS_ROWS = regex.compile(
    rf"{RANKS.pattern}|{SUMS_UP.pattern}|\b(?:how many|number of|count|list|all|any|every|last)\b"
    r"|\bwhich (?!is|was|has|does)\w+s\b|\b(?:over|under|above|below|than|least|most) \W?\d"
)
DERIVED = regex.compile(r"\b(?:margins?|ratios?|proportion|percentage|per (?!cent)\w+|average|growth rate)\b")
# Words that say how to calculate, and not what with.
METHOD_WORD = regex.compile(
    rf"{CHANGE.pattern}|{SUMS_UP.pattern}|{HIGH.pattern}|{LOW.pattern}|{ANY_COMPARISON.pattern}|per|calcul|comp[au]|"
    r"amount|value|figure|number|year|fiscal|fy|period|quarter|total|times|net|over|under|above|below|exceed|respect"
)

# The form of the answer.

_PLACES = {"no": 0, "zero": 0, "one": 1, "a": 1, "single": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NEAREST_PLACE = {"thousandth": 3, "hundredth": 2, "cent": 2, "tenth": 1, "ten": -1, "hundred": -2, "thousand": -3}
_ROUNDING = regex.compile(
    rf"\b(?P<places>\d|{'|'.join(_PLACES)}) (?:decimal|d\.?p\b)|nearest (?P<nearest>\w+)|\bwhole (?:number|per ?cent)"
)
_LIST_SIZES = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "2": 2, "3": 3, "4": 4, "5": 5}
_LIST_SIZE = regex.compile(
    rf"\b(?:which|what|top|(?:what|who|which) (?:are|were) the(?: first| last)?) ({'|'.join(_LIST_SIZES)})\s(?!or\b)"
)


_YES_OR_NO = regex.compile(
    r"(?:^|[.?!:;,] )(?:true or false|any(?:thing|one|body)?"
    r"|(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must)(?:n['’]t)?)\b"
    r"(?! (?:you|i|we) (?:know|tell|give|list|show|name|find|get|see|have the|pull|please|work|count|calculate)\b)"
    r"|\b(?:whether|(?:know|check|me) if)\b"
)
_OPEN_QUESTION = regex.compile(r"(?:^|[.?!:;,] )(?:what|which|who|how|when|where|list|name|give|show|find)\b(?! .*\. )")
_CHOICE = regex.compile(r"(?<!true )\bor\b(?! (?:not|more|less|fewer|\w+er|above|below|equal|after|before)\b)")


def asks_yes_or_no(question: str) -> bool | None:
    """None where it may be a choice instead, as in "Is it red or green?".

    >>> asks_yes_or_no("We need to know. Is any late?"), asks_yes_or_no("Of those, which is late?")
    (True, False)
    """
    lowered = " ".join(question.lower().split())
    if not _YES_OR_NO.search(lowered):
        return False
    return None if _CHOICE.search(lowered) or _OPEN_QUESTION.search(lowered) else True


def places_asked(question: str) -> int | None:
    """The decimal places that a question asks for: 1 for "to the nearest tenth"."""
    match = _ROUNDING.search(question.lower())
    if match is None:
        return None
    if match["places"] in _PLACES:
        return _PLACES[match["places"]]
    if match["places"]:
        return int(match["places"])
    return _NEAREST_PLACE.get(match["nearest"], 0)


def size_asked(question: str) -> int | None:
    """The 3 of "Which three teams...?"."""
    match = _LIST_SIZE.search(question.lower())
    return _LIST_SIZES[match[1]] if match else None
