"""The names that labs give to their columns. Each pattern is matched against a `column_key`."""

import re

_NUMBER = "(?:id|n|no|nr|num|number|index|idx)"
_PLACE = f"(?:{_NUMBER}|pos|position)"
_WITHIN = "(?:in|within)(?:sentence|sent|trial|text|item)"

# Columns of text
SENTENCE = re.compile("sentences?|stimulus|stimuli|stim|text")
WORD = re.compile("words?|token|ia|ialabel")
REGION_TEXT = re.compile("contents?|(?:region|chunk|segment)(?:text|content|words)?")
NUMBERED_REGION = re.compile(
    r"(region|reg|r|roi|segment|seg|chunk|part|window|ia|word|w)(\d{1,4})([a-z]*)"
)
OTHER_PROSE = re.compile(".*(?:question|answer|option|comment|note|response|distractor|descri).*")

# Columns that say which text a row belongs to
SENTENCE_ID = re.compile(f"(?:sentence|sent){_NUMBER}?")
STORY = re.compile(f"(?:story|passage|paragraph|article|document|doc){_NUMBER}?|text{_NUMBER}")
ITEM = re.compile(f"(?:item|set){_NUMBER}?|stim(?:ulus)?{_NUMBER}")
CONDITION = re.compile(f"cond(?:ition)?(?:name|label|{_NUMBER})?")
EXPERIMENT = re.compile(f"(?:experiment|expt?|suite|list|trial){_NUMBER}?")
READER = re.compile(
    f"(?:subject|subj|participant|reader|worker|pp){_NUMBER}?|recordingsessionlabel"
)

# Columns that give a row's place in its text
_COUNT = "(?:n|no|nr|num|number|index|idx|pos|position|order)"
POSITION = re.compile(
    f"zone|position|wnum|wpos|iaid|ianum|(?:word|token)(?:{_COUNT}|(?:{_PLACE})?{_WITHIN}{_PLACE}?)"
)
POSSIBLE_POSITION = re.compile(f".*(?:pos|position|order|id|idx|index)|{_COUNT}")  # if it counts
REGION = re.compile(f"(?:region|roi|aoi|chunk|segment)(?:{_PLACE}|name|label)?")


def any_of(*names: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile("|".join(name.pattern for name in names))


IDENTIFIER = any_of(SENTENCE_ID, STORY, ITEM, CONDITION, EXPERIMENT, READER)
