"""Print where simplemma, or for Russian razdel, ends the sentences of FILE in LANGUAGE."""

import json
import sys
from pathlib import Path

import razdel
from simplemma.sentences import split_sentences

text, language = Path(sys.argv[1]).read_text("utf-8"), sys.argv[2]
ends = []
if language == "ru":
    ends = [sentence.stop for sentence in razdel.sentenize(text)]
else:
    for sentence in split_sentences(text, language):
        ends.append(text.index(sentence, ends[-1] if ends else 0) + len(sentence))
print(json.dumps(ends))
