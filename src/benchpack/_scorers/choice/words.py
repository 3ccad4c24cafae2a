"""The few words that structure cannot stand in for, as patterns.

Only a word tells "A and C" from "A or C", or "it is B" from "it is not B". A sentence whose words
are not here is not read as a choice, while `Vastaus: B` needs none of them.
"""

# Scripts whose words touch their neighbours.
UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af"
LETTER = rf"[^\W{UNSPACED}]"


def _any(words: str) -> str:
    """Whole words, in any case. "_" stands for a space."""
    each = sorted(words.replace("'", "['’]").split(), key=len, reverse=True)
    spaced = "|".join(word.replace("_", " ") for word in each if word[0] < "\u0e00")
    unspaced = "".join(f"|{word}" for word in each if word[0] >= "\u0e00")
    return f"(?i:(?<!{LETTER})(?:{spaced})(?!{LETTER}){unspaced})"


AND = _any("and und et y e en och og i ve dan ja và и і και و और 和 与 與 及 と 및 와 과")
ANSWER = _any(
    "answers? choices? verdict conclusion antwort(?:en)? lösung réponses? respuestas? respostas?"
    " rispost[ae] antwoord odpowiedź svar(?:et)? cevap jawaban ответы? الإجابة उत्तर"
    " 答案 答え 正解 回答 정답"
)
OPTION = _any("options? choices? letter opci[oó]n opção opzione вариант 选项 選項")
IS = _any(
    r"is are be it's that's was ist sind lautet est sont es son è é são zijn är er to adalah это هي"
    " choose pick select go_with going_with say 是 为 為 选 選 は 은 는"
)
FILLER = _any(
    "the la el le die a o both therefore thus clearly definitely indeed actually most likely"
    " probably logically also"
)
RIGHT = _any(
    "correcte?s? right best true answers? richtig korrekt correct[ao]s? corrett[ao] верно 正确 正解"
)
POLITE = "(?:です|입니다|的)"
BECAUSE = _any(
    "because since as which while whereas weil denn da car parce porque perché потому 因为"
)
NOT = _any(
    r"not no never neither nor cannot \w{1,9}n't except wrong incorrect\w{0,2} false unlikely"
    " least doubt"
    r" eliminated? excluded? ruled?_out rejected distractors? tempting nicht kein\w{0,2}"
    r" falsch\w{0,2} pas faux fausse mauvaise não non niet nie inte ikke не нет неверн\w{1,3}"
    " değil 不 非 错 錯 ない ません 아니 아닙"
)
OR = _any("or oder ou o oppure eller lub veya atau tai или أو या 或 还是 または か 또는")
DOUBT = _any(
    "maybe perhaps possibly possible might could either whether if unless alternatively"
    " vielleicht peut-être quizás? tal_vez talvez forse возможно может 可能 也许"
)
SECOND_THOUGHT = _any("actually wait instead also too auch aussi también")
