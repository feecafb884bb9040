"""The Penn Treebank's labels, in the groups that the rest of the program asks about.

A *tag* labels a word, and a *phrase* label stands above tags. Groups that differ on purpose are
derived from each other. Other modules may name the labels that one rule looks for, as in
`node.label == "NP"`, but define no groups. Head rules are in `heads.py`.
"""

from incparse.trees.tree import Label

# The root

ROOT_LABELS = frozenset({"", "TOP", "ROOT", "S1", "VROOT"})  # a bracket around the whole tree
UNKNOWN_PHRASE = "X"
EMPTY_ELEMENT = "-NONE-"  # the tag of a trace, which no reader sees

# Punctuation

OPENING_QUOTE, CLOSING_QUOTE = "``", "''"
OPENING_BRACKET, CLOSING_BRACKET = "-LRB-", "-RRB-"  # round, square or curly
CLOSING_TAG_OF = {OPENING_QUOTE: CLOSING_QUOTE, OPENING_BRACKET: CLOSING_BRACKET}
QUOTES = frozenset({OPENING_QUOTE, CLOSING_QUOTE})
BRACKETS = frozenset({OPENING_BRACKET, CLOSING_BRACKET})
PAIRED_PUNCTUATION = QUOTES | BRACKETS
SEPARATORS = frozenset({",", ":"})  # ":" is also the tag of semicolons and dashes
UNSCORED_PUNCTUATION = SEPARATORS | QUOTES | {"."}  # EVALB removes these, but keeps brackets
PUNCTUATION = UNSCORED_PUNCTUATION | BRACKETS
# Newer treebanks also have tags for the hyphen in "well-known" and for marks such as "*" or ":-)".
PUNCTUATION_AND_HYPHENS = PUNCTUATION | {"HYPH", "NFP"}

# Words

PROPER_NOUNS = frozenset({"NNP", "NNPS"})
NOUNS = PROPER_NOUNS | {"NN", "NNS"}
NOUNS_AND_PRONOUNS = NOUNS | {"PRP"}
FINITE_VERBS = frozenset({"VBD", "VBP", "VBZ", "MD"})
PARTICIPLES = frozenset({"VBG", "VBN"})
VERBS = FINITE_VERBS | PARTICIPLES | {"VB"}
VERBS_AND_TO = VERBS | {"TO"}  # the words that can head a verb phrase
ADJECTIVES = frozenset({"JJ", "JJR", "JJS"})
ADVERBS = frozenset({"RB", "RBR", "RBS"})
PREPOSITIONS = frozenset({"IN", "TO"})  # IN is also the tag of subordinators such as "because"
DETERMINERS = frozenset({"DT", "PDT", "PRP$"})  # with possessives such as "her"
WH_WORDS = frozenset({"WDT", "WP", "WP$", "WRB"})

# Phrases

PLAIN_CLAUSES = frozenset({"S", "SQ", "SINV"})  # the subject and the verb are its own children
MAIN_CLAUSES = PLAIN_CLAUSES | {"SBARQ"}  # can be a whole sentence; SBARQ is a wh-question
CLAUSES = MAIN_CLAUSES | {"SBAR", "RRC"}  # with subordinate and reduced relative clauses
S_AND_SBAR = frozenset({"S", "SBAR"})  # the clauses that usually stand inside another clause
PREPOSITIONAL_PHRASES = frozenset({"PP", "WHPP"})
HEADED_BY_FUNCTION_WORD = PREPOSITIONAL_PHRASES | {"SBAR"}
HEADED_BY_VERB = frozenset({"VP", "SQ", "SINV"})  # a verb or auxiliary is its own child
NOUN_PHRASES = frozenset({"NP", "WHNP"})
NOUN_GROUPS = frozenset({"NML", "NX", "QP"})  # group words inside a noun phrase: "[New York] law"
NOUN_PHRASE_PARTS = NOUN_GROUPS | {"NAC"}
NOMINAL_PHRASES = NOUN_PHRASES | NOUN_PHRASE_PARTS
RELATIVE_PHRASES = frozenset({"WHNP", "WHADVP", "WHPP"})  # "who", "where", "in which"
COMPLEMENTS = MAIN_CLAUSES | {"SBAR", "NP", "ADJP", "ADVP", "PP", "UCP", "FRAG"}  # of a verb
ASIDES = S_AND_SBAR | {"RRC", "VP", "NP", "ADJP"}  # can describe a noun phrase, after a comma
TAKE_COMPLEMENTS = HEADED_BY_FUNCTION_WORD | {"VP"}
SHARE_A_SUBJECT = MAIN_CLAUSES | {"VP", "PP", "SBAR", "ADJP"}  # with a subjectless clause inside

# Words or phrases

CONJUNCTIONS = frozenset({"CC", "CONJP"})
PARTICLES = frozenset({"RP", "PRT"})
MODIFIERS = ADJECTIVES | ADVERBS | {"ADJP", "ADVP", "WHADVP", "PRN", "RP"}
ADVERBIALS = PARTICLES | {"RB", "ADVP"}
NEVER_COMPLEMENTS = frozenset({"RB", "ADVP", "PRT", "PRN"})
NEVER_OPTIONAL = frozenset({"PRT", "DT", "PRP$", "WP$"})  # they go only with their whole phrase
BETWEEN_CONJUNCTS = PUNCTUATION_AND_HYPHENS | {"CC", "ADVP"}
BETWEEN_SUBJECT_AND_VERB = PUNCTUATION_AND_HYPHENS | {"ADVP", "PRN"}
SCORED_AS = {"PRT": "ADVP"}  # EVALB counts these two labels as the same


def is_verb(tag: Label) -> bool:
    """True for every verb tag but the modal's, also for the extra ones of other treebanks (VBI)."""
    return tag.startswith("VB")


def is_mark(label: Label) -> bool:
    """True if the label does not start with a letter: punctuation, and the tags "$" and "#"."""
    return not label[:1].isalpha()
