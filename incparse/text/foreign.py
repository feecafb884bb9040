"""Notice a sentence in another language, even one whose short words are English words too."""

from collections.abc import Sequence
from statistics import fmean

from incparse.text.caching import cached_by_word

_LANGUAGES = {
    "de": "German",
    "nl": "Dutch",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
}
_FEWEST_WORDS = 4
# On the Zipf scale: log10 of a word's occurrences in a billion words.
_PLAINLY_ENGLISH = 5.2  # above this mean, the other languages' lists are not even loaded
_MARGIN = 0.75  # by which the words must be commoner in the other language, on average
_RAREST = 3.0  # where wordfreq's small lists end


def foreign_language(words: Sequence[str]) -> str:
    """The name of the language in which these words are much commoner than in English, or ""."""
    if len(words) < _FEWEST_WORDS:
        return ""

    def frequency(language: str) -> float:
        return fmean(_zipf(word[:100].lower(), language) for word in words)

    if (english := frequency("en")) > _PLAINLY_ENGLISH:
        return ""
    likeliest = max(_LANGUAGES, key=frequency)
    return _LANGUAGES[likeliest] if frequency(likeliest) > english + _MARGIN else ""


@cached_by_word
def _zipf(word: str, language: str) -> float:
    from wordfreq import zipf_frequency

    return zipf_frequency(word, language, wordlist="small", minimum=_RAREST)
