"""Invented names, assembled from parts so that none is worth memorising."""

from .dice import Dice

_OPENINGS = (
    "[Al|An|Ar|Ash|Bal|Bar|Bel|Ber|Bor|Bran|Bre|Cal|Car|Cas|Col|Cor|Dal|Dar|Del|Dor|Dun|El|Em|Es|Fal|Fen|Fer|Gal|Gar|"
    "Gor|Gran|Hal|Har|Hel|Hol|Il|Is|Jar|Jor|Kal|Kar|Kel|Kin|Kor|Lan|Lar|Len|Lor|Mal|Mar|Mel|Mer|Mon|Mor|Nar|Nel|Nor|Ol|"
    "Or|Os|Pal|Pel|Per|Quin|Ral|Ren|Rod|Ros|Sal|San|Sel|Stan|Tal|Tar|Tel|Tor|Ul|Val|Var|Ver|Wal|Wen|Wil|Yar|Zan|Zor]"
)
_NICKNAMES = (
    "[Otters|Comets|Badgers|Herons|Miners|Pilots|Foxes|Rockets|Bison|Wolves|Hornets|Sailors|Storks|Rangers|Lancers|"
    "Cobras|Owls|Sparks|Stags|Drifters|Anchors|Millers|Rovers|Cranes|Vipers|Blazers|Gulls|Moles|Bandits|Pioneers|"
    "Wardens|Lynxes|Mustangs|Barons|Hawks|Condors|Tritons|Smiths|Ospreys|Voyagers|Cyclones|Boars|Scouts|Keepers]"
)


class Names:
    """The names of one passage. No two begin alike, so a surname alone is never ambiguous."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._openings = dice.sample(_OPENINGS.strip("[]").split("|"), _OPENINGS.count("|") + 1)
        self._nicknames = dice.sample(_NICKNAMES.strip("[]").split("|"), 6)

    def _word(self, endings: str) -> str:
        return self._openings.pop() + self._dice.say(endings)

    def given(self) -> str:
        return self._word("[an|en|in|o|on|ic|us|y|ek|el|is|ias|ard|mund|ric|win|ton|a|ius|im]")

    def surname(self) -> str:
        return self._word(
            "[||||a|e|i][son|ley|ton|man|berg|ski|ford|well|by|ris|dell|wick|ner|rez|kins|more|sen|vic|lo|field|cott|"
            "mers]"
        )

    def person(self) -> str:
        return f"{self.given()} {self.surname()}"

    def ruler(self) -> str:
        return self._dice.say("{name} [I|II|III|IV|V|VI]", "{name}", name=self.given())

    def figure(self) -> str:
        """A person in a history."""
        if self._dice.chance(0.3):
            return self.ruler()
        return self._dice.say(f"{self.given()} [||||de|von|of] {self.surname()}")

    def town(self) -> str:
        return self._word(
            "[|||a|en|i][burg|ville|ton|mouth|stad|grad|pur|dale|wick|ford|port|mont|holm|zan|ra|vo|heim]"
        )

    def country(self) -> str:
        return self._word("[|ov|en|ad|im|est|ur][ia|ia|ania|land|istan|mark|ora|ica]")

    def nationality(self) -> str:
        return self._word("[|ov|en|ad|im|ur][ian|ian|ish|ese|ic|i|an]")

    def nickname(self) -> str:
        return self._nicknames.pop()

    def company(self) -> str:
        stem = self._word("[ex|on|tek|ica|co|is|via|max|ara]")
        return self._dice.say("{stem} [||Group|Motors|Foods|Systems|Holdings|Air|Energy|Steel|Media|Bank]", stem=stem)

    def of(self, category: str) -> str:
        """A name for one of a category of things; anything unlisted is named like a town."""
        makers = {
            "country": self.country,
            "company": self.company,
            "airline": self.company,
            "brand": self.company,
            "person": self.person,
            "player": self.person,
            "candidate": self.person,
            "singer": self.person,
            "language": self.nationality,
            "ancestry": self.nationality,
            "ethnic group": self.nationality,
            "nationality": self.nationality,
        }
        return makers.get(category, self.town)()
