"""The names that labs give to their columns. Each pattern is matched against a `column_key`."""

import re

_NUMBER = "(?:id|n|no|nr|num|number|index|idx)"
_PLACE = f"(?:{_NUMBER}|pos|position)"
_WITHIN = "(?:in|within)(?:sentence|sent|trial|text|item)"

# Columns of text
SENTENCE = re.compile("sentences?|stimulus|stimuli|stim|text")
WORD = re.compile("words?|token|ialabel")
REGION_TEXT = re.compile("contents?|(?:region|chunk|segment)(?:text|content|words)?")
NUMBERED_REGION = re.compile(r"(region|reg|r|roi|segment|seg|chunk|part|word|w)(\d{1,4})")
OTHER_PROSE = re.compile(".*(?:question|answer|option|comment|note|response|distractor).*")

# Columns that say which text a row belongs to
SENTENCE_ID = re.compile(f"(?:sentence|sent){_NUMBER}?")
STORY = re.compile(f"(?:story|passage|paragraph|article|document|doc){_NUMBER}?|text{_NUMBER}")
ITEM = re.compile(f"item{_NUMBER}?")
CONDITION = re.compile(f"cond(?:ition)?(?:name|label|{_NUMBER})?")
EXPERIMENT = re.compile(f"(?:experiment|expt?|suite|list|trial){_NUMBER}?")
READER = re.compile(
    f"(?:subject|subj|participant|reader|worker|pp){_NUMBER}?|recordingsessionlabel"
)

# Columns that give a row's place in its text
POSITION = re.compile(
    f"zone|position|wnum|iaid|(?:word|token)(?:{_PLACE}(?:{_WITHIN})?|{_WITHIN}{_PLACE}?)"
)
REGION = re.compile(f"(?:region|roi|chunk|segment)(?:{_PLACE}|name|label)?")


def any_of(*names: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile("|".join(name.pattern for name in names))


IDENTIFIER = any_of(SENTENCE_ID, STORY, ITEM, CONDITION, EXPERIMENT, READER)
