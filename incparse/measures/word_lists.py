"""English words that `roles` and `principles` must know by name, as tags do not tell them apart."""


def _forms(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = _forms("be am is are was were been being 'm 're 's ’m ’re ’s")
HAVE = _forms("have has had having 've ’ve")
DO = _forms("do does did")
NEGATIONS = _forms("not n't n’t")
COMPLEMENTIZERS = _forms("that whether")
SUBORDINATORS = _forms("while because although though unless if whereas")

# After a verb, a noun phrase with such a head says when, and is not an object.
TIME_NOUNS = _forms(
    "today tonight tomorrow yesterday morning afternoon evening night day week month year "
    "spring summer autumn winter monday tuesday wednesday thursday friday saturday sunday"
)
VERBS_WITH_NO_OBJECT = _forms(
    "think thinks thought hope hopes hoped insist insists insisted wonder wonders wondered "
    "seem seems seemed come comes came go goes went fall falls fell arrive arrives arrived "
    "die dies died sleep sleeps slept sneeze sneezes sneezed"
)
VERBS_WITH_TWO_OBJECTS = _forms(
    "give gives gave given tell tells told send sends sent show shows showed shown hand hands "
    "handed offer offers offered teach teaches taught buy buys bought bring brings brought"
)
