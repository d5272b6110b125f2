"""The little English inflection that questions need."""


def plural(noun: str) -> str:
    if noun == "person":
        return "people"
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "sh", "ch")) else "s")


def possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")
