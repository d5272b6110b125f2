"""The past forms of verbs that report events, with their base forms."""

# Their objects are people, so the question is "who".
PERSONAL = (
    "appoint arrest assassinate defeat depose elect execute exile hire imprison kill marry murder succeed "
    "beat meet overthrow fight"
)
# Their subjects are people, armies or states.
_DELIBERATE = (
    "abandon abdicate abolish accept acquire adopt agree annex announce approve arrive ask attack attempt attend "
    "besiege bombard capture cede "
    "claim command complete conquer create cross decide declare demand destroy die discover dispatch dissolve enter "
    "escape establish "
    "found gather grant install introduce invade invite issue join land launch liberate march negotiate occupy offer "
    "order organize proclaim "
    "promise propose publish purchase raid ratify rebel recapture recognize record refuse regain reject release "
    "resign retire retreat revolt rule sack sail "
    "seize serve settle sign surrender travel visit vote"
)
_OTHER = (
    "advance appear cause cease change close collapse conclude continue decline defend emerge end erupt expand fail "
    "force form gain increase "
    "achieve add air allow average award burn carry clinch commission conduct confirm crush damage debut decrease "
    "develop direct divorce double draft drop earn employ enroll extend face finish fire gross help host improve "
    "last live maintain manage mutiny obtain own participate pawn peak perform pitch place plan premiere promote "
    "provide rank recover reduce register rename renew request result reveal secure select show stay subdue surpass "
    "tie trade try "
    "merge move name occur open pass play produce raise reach receive remain replace report restore resume "
    "return score start suffer support turn"
)
_IRREGULAR = {
    "beat": "beat",
    "met": "meet",
    "overthrew": "overthrow",
    "fought": "fight",
    "took": "take",
    "won": "win",
    "led": "lead",
    "sent": "send",
    "built": "build",
    "wrote": "write",
    "fled": "flee",
    "sold": "sell",
    "bought": "buy",
    "withdrew": "withdraw",
    "retook": "retake",
    "gave": "give",
}
_IRREGULAR_OTHER = {
    "became": "become",
    "began": "begin",
    "broke": "break",
    "came": "come",
    "fell": "fall",
    "made": "make",
    "lost": "lose",
    "left": "leave",
    "held": "hold",
    "had": "have",
    "ran": "run",
    "hit": "hit",
    "paid": "pay",
    "spent": "spend",
    "saw": "see",
    "got": "get",
    "threw": "throw",
    "went": "go",
    "struck": "strike",
    "rose": "rise",
    "brought": "bring",
    "sank": "sink",
    "grew": "grow",
}


def _regular(bases: str) -> dict[str, str]:
    forms = {}
    for base in bases.split():
        if base in ("occur", "rebel", "drop", "plan"):
            forms[f"{base}{base[-1]}ed"] = base
        elif base.endswith("y") and base[-2] not in "aeo":
            forms[f"{base[:-1]}ied"] = base
        elif base not in _IRREGULAR.values():
            forms[base.removesuffix("e") + "ed"] = base
    return forms


DELIBERATE = _regular(f"{PERSONAL} {_DELIBERATE}") | _IRREGULAR
BASE_FORMS = DELIBERATE | _regular(_OTHER) | _IRREGULAR_OTHER
