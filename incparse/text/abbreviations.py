"""Whether a full stop belongs to the word before it, judged without looking ahead."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These introduce something, so they do not end a sentence.
LEADING = word_set(
    "mr mrs ms mx dr prof messrs mme mlle sen gov sgt capt lt cpl cmdr pvt adm supt insp mt "
    "vs v cf viz e.g i.e approx pp ca eq eqs vol vols ch nos tel p.s"
)
_ANY_CASE = LEADING | word_set(
    "etc inc corp ltd co bros jr sr esq st ave blvd rd dept univ assn govt ft oz lb lbs sq "
    "ibid ff ext eds feb apr aug sep sept oct nov dec tues thurs fri ph.d m.sc b.sc pt yr yrs"
)
# In lower case, these are ordinary words.
_CAPITALISED = word_set(
    "Fig Figs FIG Rep Rev Gen Col Maj Hon Pres Sec Ref Calif Fla Conn Colo Ariz Okla Tenn Mich "
    "Minn Penn Wis Nev Neb Kan Ala Ga Va Md Vt Ky"
)
_STATES = word_set("Mass Ill Wash Ore Miss Pa La Mo Ind Del Ark Tex")
_DATES = word_set("Jan Mar Jun Jul Mon Tue Wed Thu Sat Sun")
_BEFORE_DATES = word_set("on in since until till by of dated last next early late")
# What a letter names: "vitamin C." ends a sentence, and "John C." does not.
_LETTERED = word_set(
    "vitamin plan type group grade option point class figure table appendix exhibit section part "
    "hepatitis letter condition model phase room list team an a war"
)
_DOTTED = re.compile(r"(?:[A-Za-z]\.){1,5}[A-Za-z]")
_LIST_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}|[a-h]")


def is_abbreviation(stem: str, previous: str) -> bool:
    """Whether `stem` keeps its full stop after the token `previous` ("" if there is none)."""
    if stem.lower() in _ANY_CASE or stem in _CAPITALISED or _DOTTED.fullmatch(stem):
        return True
    if not previous and _LIST_NUMBER.fullmatch(stem):
        return True
    if len(stem) == 1:
        return _is_initial(stem, previous)
    if stem in _STATES:
        return previous == ","
    if stem in _DATES:
        return previous.lower() in _BEFORE_DATES or previous in ("", ",") or previous.isdigit()
    if stem == "No":
        return previous == "(" or (previous.isalnum() and previous not in ("said", "Oh"))
    if stem in ("fig", "figs", "ref", "no"):
        return previous in ("(", "see")
    return stem == "al" and previous == "et"


def _is_initial(letter: str, previous: str) -> bool:
    if letter.islower():
        return letter in "pcbd" and not previous.isdigit() and previous.lower() not in _LETTERED
    if letter == "I":
        return not previous
    return letter.isupper() and previous.lower() not in _LETTERED and previous not in ("°", "-")
