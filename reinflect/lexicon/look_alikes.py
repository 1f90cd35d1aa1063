"""Letters typed on the wrong keyboard: a Latin `a` in a Cyrillic word looks right, and is another letter."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# Latin, Cyrillic and Greek letters that print alike.
_ALIKE = re.findall(
    r"\S+",
    "aа cс eе hһ iіι jј oоο pрρ sѕ xх yу vν äӓ ëё ïї öӧ əә æӕ ɛε óό кκ "
    "AАΑ BВΒ CС EЕΕ HНΗ IІΙӀ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YУΥ ZΖ",
)
_TIMES_AS_COMMON = 5


def intruders(words: Iterable[str]) -> dict[str, str]:
    """Each letter that has a far more common twin of another script in `words`, with that twin."""
    counts = Counter("".join(words))
    scripts: Counter[str] = Counter()
    for letter, count in counts.items():
        scripts[script(letter)] += count
    found = {}
    for twins in _ALIKE:
        usual = max(twins, key=lambda letter: scripts[script(letter)])
        for letter in twins.replace(usual, ""):
            rare_script = _TIMES_AS_COMMON * scripts[script(letter)] <= scripts[script(usual)]
            # Phonetic spelling borrows Greek letters, and then lacks their twins or uses both often.
            rare_letter = _TIMES_AS_COMMON * counts[letter] <= counts[usual] or counts[letter] == 1
            if counts[letter] and rare_script and rare_letter:
                found[letter] = usual
    return found


def script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0].title()
