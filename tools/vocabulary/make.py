"""Writes the words and names of saltmine-candidates/data/vocabulary.

It needs `pip install wordfreq==3.1.1 Faker==40.83.0`, and the `zstd` program.
"""

import importlib
import pkgutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

import faker.providers.person
import wordfreq

FOLDER = Path(__file__).parents[2] / "crates/saltmine-candidates/data/vocabulary"
MAIN = ["en", "es", "de", "fr", "pt", "it", "ru", "nl", "pl"]
OTHERS = ["fil", "id", "tr", "sv", "cs", "ro"]


def is_word(text: str) -> bool:
    """Whether it is a few Latin or Cyrillic letters."""
    return 2 <= len(text) <= 14 and text.isalpha() and max(text) < "\u0460"


def words(language: str) -> list[str]:
    count = 30_000 if language == "en" else 15_000 if language in MAIN else 4_000
    return [word for word in wordfreq.top_n_list(language, count) if is_word(word)]


def names(kind: str) -> list[str]:
    """Those of all locales, by their ranks within each."""
    locales = [found.name for found in pkgutil.iter_modules(faker.providers.person.__path__)]
    scores: dict[str, float] = {}
    for locale in locales:
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        lists = [
            value
            for field, value in vars(provider).items()
            if kind in field and isinstance(value, Iterable)
        ]
        own = {name.lower() for given in lists for name in given if is_word(str(name))}
        language = locale[:2] if locale[:2] in MAIN + OTHERS else "en"
        frequencies = {name: wordfreq.word_frequency(name, language) for name in own}
        # A name that is more frequent than this is mostly some other word.
        frequencies = {name: f if f < 3e-4 else 1e-6 for name, f in frequencies.items()}
        ranked = [name for _, name in sorted((-f, name) for name, f in frequencies.items())]
        alike = sum(other[:2] == locale[:2] for other in locales)
        share = (1.0 if locale[:2] in MAIN else 0.25) / alike**0.6
        for rank, name in enumerate(ranked):
            scores[name] = scores.get(name, 0.0) + share / (rank + 40)
    return sorted(scores, key=lambda name: (-scores[name], name))[:25_000]


def write(name: str, lists: dict[str, list[str]]) -> None:
    text = "".join(f"{key}: {' '.join(own)}\n" for key, own in lists.items())
    subprocess.run(["zstd", "-19qfo", FOLDER / name], input=text.encode(), check=True)


write("words.txt.zst", {language: words(language) for language in MAIN + OTHERS})
write("names.txt.zst", {"given": names("first_"), "family": names("last_")})
