"""How wide text will be, without a browser to ask.

The tables hold the advances of Liberation Sans, which Arial and Arimo share. Other scripts are drawn in whatever font
the reader has, so their widths are generous guesses.
"""

import unicodedata
from functools import lru_cache

# Characters by their advance in hundredths of an em, rounded up. An accented letter is as wide as its base.
_REGULAR = {
    20: "'", 22: 'ijlłſιіј‘’', 26: '|¦', 28: ' !,./:;I[\\]ftıŧΙІ', 34: '()-`r{}¡¨²³´·¸¹ŀ“”„', 36: '"•', 38: 'ªºг',
    40: '*°τ', 44: 'ζк', 46: 'ĳεξзт', 48: '^ς', 50: 'JcksvxyzĸγκλνЈсухѕ', 52: 'чьэє', 54: '¶χГвпя',
    56: '#$0123456789?L_abdeghnopqu¢£¤¥§«¯±»ð÷þđħĿŁŋΓδηθουаеинорђћџ–€≤≥≈', 58: 'µαβμρКбц', 60: '+<=>~¬×дл−',
    62: 'FTZ¿ßøŉŦΖΣΤσЗТ', 64: 'Уъ', 66: 'ΞφБЛЬ', 68: '&ABEKPSVXYÞΑΒΔΕΚΛΡΥΧЅАВДЕРХЧж', 70: 'πм',
    72: 'CDHNRUwÐĐĦΗΝΠψЄЏИНПСЭЯы∞', 74: '©®ĲŊЦ', 76: 'ΩФю', 78: 'GOQØΘΟωО', 80: 'ΦЪш', 82: 'фщњ', 84: 'Mm¼½¾ΜΨМ',
    86: 'Ћ', 88: 'Ђ', 90: '%æЫ', 92: 'Шљ', 94: 'ЖЩ', 96: 'Wœ', 100: 'ÆŒ—…‰™', 102: '@ЊЮ', 106: 'Љ',
}  # fmt: skip
_BOLD = {
    24: "'", 28: ' ,./I\\ijl|¦ıłſΙιІіј‘’', 34: '!()-:;[]`ft¡¨²³´·¸¹ŧ', 36: '•', 38: 'ªº', 40: '*r{}°', 42: 'г',
    46: 'ζξτ', 48: '"ŀε', 50: 'zзкт“”„', 52: 'ς', 54: 'θ',
    56: '#$0123456789J_aceksvxy¢£¤¥§«¯±¶»÷ĳĸγκλνЈаесухэєѕ–€≤≥≈', 58: 'µυχГч', 60: '+<=>^~¬×ΓΣя−',
    62: '?FLTZbdghnopqu¿ßðøþđħĿŁŋŦΖΤαβδημορКТУбвинопрцьђћџ', 64: 'Здл', 66: 'Ξ', 68: 'EPSVXYÞΕΛΡΥΧЅЕРХ', 70: 'σЛЧ',
    72: '&ABCDHKNRUÐĐĦŉΑΒΔΗΚΝΠφЄЏАБВДИНПСЬЭЯж∞', 74: '©®ŊЦмъ', 76: 'ψ', 78: 'GOQwØΘΟπО', 80: 'ĲΩ', 82: 'ΦΨ',
    84: 'M¼½¾ΜМш', 86: 'ωФщыю', 88: 'ЋЪф', 90: '%mæЂ', 92: 'Жњ', 96: 'Wœ', 98: '@Ыљ', 100: 'ÆŒ—…‰™', 102: 'ШЩ',
    104: 'Ю', 106: 'Њ', 110: 'Љ',
}  # fmt: skip
_ADVANCES = [
    {character: advance / 100 for advance, characters in table.items() for character in characters}
    for table in (_REGULAR, _BOLD)
]
# The first and last code point of a script, and its advance in ems. The first match counts.
_SCRIPTS = (
    (0x0180, 0x058F, 0.8),  # Rarer Latin, Greek and Cyrillic, and Armenian.
    (0x0590, 0x05FF, 0.6),  # Hebrew.
    (0x0633, 0x0636, 1.2),  # The four wide letters of Arabic.
    (0x0600, 0x06FF, 0.6),  # The rest of it.
    (0x0B85, 0x0BB9, 1.15),  # The letters of Tamil.
    (0x0D05, 0x0D3A, 1.15),  # The letters of Malayalam.
    (0x0900, 0x1AAF, 0.76),  # South and South-East Asia, Georgian and Ethiopic.
    (0x2E3A, 0x2E3B, 3.0),  # Long dashes.
    (0xFDFD, 0xFDFD, 11.0),  # A whole Arabic phrase as one ligature.
    (0xFF61, 0xFFDC, 0.55),  # Half-width kana and hangul.
    (0x12000, 0x1254F, 4.7),  # Cuneiform.
)
_EMOJI_OR_UNKNOWN = 1.3
_AS_EMOJI = "\ufe0f"


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width in pixels of one line at a font size."""
    known = _ADVANCES[bold]
    return size * sum(known.get(character) or _rare_advance(character, bold) for character in text)


@lru_cache(maxsize=4096)
def _rare_advance(character: str, bold: bool) -> float:
    if character == _AS_EMOJI:  # It may turn a narrow sign such as © or 1 into a full picture.
        return 0.75
    category = unicodedata.category(character)
    # The vowel signs of South Asian scripts count as letters: without a font for them, each is drawn as a box.
    if category in ("Mn", "Me", "Cf") and not 0x0900 <= ord(character) < 0x1AB0:
        return 0.0
    base = unicodedata.normalize("NFD", character)[0]
    if base in _ADVANCES[bold]:
        return _ADVANCES[bold][base] + (0.16 if character in "ďľťơưƠƯ" else 0)  # These wear their accent beside them.
    if category[0] in "LNP" and unicodedata.east_asian_width(character) in "WF":
        return 1.0
    guess = next((advance for first, last, advance in _SCRIPTS if first <= ord(character) <= last), None)
    return guess * (1.12 if bold else 1) if guess else _EMOJI_OR_UNKNOWN
