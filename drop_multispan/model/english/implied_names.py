"""Words that point to a column without naming it, as "cheapest" does to a price."""

from functools import lru_cache

import regex

from .outline import stem

# Words of headings, and then words of questions. Any word of the headings also implies the others.
_FAMILIES = {
    "price cost fee fare charge": "cheap expensive pricey pricier priciest dear costly affordable pay paid bill",
    "amount total value spend revenue sales": "spent worth money biggest largest smallest size takings turnover",
    "salary income wage pay earnings compensation": "earn earner paid make",
    "wealth worth assets": "rich wealthy",
    "age birth born dob": "old elder young",
    "year built founded": "old new",
    "date time timestamp created": "when recent latest earliest new day month year",
    "duration length runtime minutes seconds hours days": "long short lasted took quick slow fast",
    "tenure seniority experience": "serving served",
    "distance km miles mileage": "far farthest furthest near close",
    "height elevation altitude": "tall",
    "weight mass kg": "heavy heavier heaviest light weigh",
    "depth": "deep shallow",
    "width": "wide narrow",
    "size area sqft": "big large small spacious",
    "speed velocity mph": "fast slow quick",
    "temperature temp celsius": "hot hottest warm cold cool",
    "rainfall precipitation rain": "wet wettest dry driest",
    "noise volume db": "loud quiet",
    "rating score stars satisfaction": "rated best worst",
    "quantity units qty": "sold selling",
    "population inhabitants residents": "populous people",
    "followers subscribers": "following followed",
    "gender sex": "men women male female",
    "country nation nationality": "",
    "city town location": "where",
    "category type kind class": "sort",
    "title name": "called who",
    "job occupation role position profession": "",
    "department team division": "",
    "company firm organization organisation employer": "",
    "customer client buyer": "",
    "vendor supplier seller": "",
    "product item": "",
    "author writer": "wrote written",
    "reason purpose cause": "why",
    "method mode way": "",
    "deaths fatalities died": "deadly deadliest killed",
    "wins won": "win",
}
_DEGREE = regex.compile(r"(?<=\p{L}{3})(?:(?<=(\p{L}))\1)?(?:est|er)$")
_VOWELS = regex.compile("[aeiou]")
_SHORTEST_CONTRACTION = 3


def _implied_by_stem() -> dict[str, set[str]]:
    implied: dict[str, set[str]] = {}
    for headings, others in _FAMILIES.items():
        for word in f"{headings} {others}".split():
            implied.setdefault(stem(word) or word, set()).update(map(stem, headings.split()))
    return implied


_IMPLIED = _implied_by_stem()


@lru_cache(maxsize=1 << 14)
def implies(word: str, heading_word: str) -> bool:
    """Both are in lower case.

    >>> implies("cheapest", "price"), implies("bigger", "area"), implies("amount", "amt"), implies("old", "price")
    (True, True, True, False)
    """
    forms = (stem(word) or word, stem(_DEGREE.sub("", word)))
    return any(stem(heading_word) in _IMPLIED.get(form, ()) for form in forms) or _contracts(word, heading_word)


def _contracts(word: str, short: str) -> bool:
    """As "amt" and "dept" do: the start of the word, and then some of its consonants."""
    if not _SHORTEST_CONTRACTION <= len(short) < len(word) or short[0] != word[0] or _VOWELS.search(short, 2):
        return False
    letters = iter(word)
    return short[-1] in (word[-1], word.removesuffix("s")[-1]) and all(letter in letters for letter in short)
