"""What is in `format-1.zip`, how it was written, and how its folders are asked for answers.

    python format_1.py          writes the archive, with the code of the release
    python format_1.py FOLDER   opens a fitted folder, and prints its answer as JSON

All texts are made up.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from random import Random

import quillprint as qp

RELEASE = "2b163c5"
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
ARCHIVE, EXAMPLES = HERE / "format-1.zip", ROOT / "docs" / "examples"
QUESTIONED, KNOWN = Path("letters/questioned.txt"), Path("letters/known")

# Scripts whose words a later release may cut or fold otherwise. Spaces part the phrases.
PHRASES = {
    "ja": "私たちは 昨日の朝 ＡＢＣ商店で 新しい自転車を 買いました 妹は 川の近くで 手紙を "
    "書いています しかし 雨が降ったので 図書館へ 行きませんでした 先生と 静かに 話しました",
    "th": "เมื่อวานนี้ พวกเรา เดินไป ที่ตลาด และซื้อ ผลไม้ น้องสาว เขียนจดหมาย ใกล้แม่น้ำ แต่ว่า "
    "ฝนตกหนัก จึงไม่ได้ไป ห้องสมุด คุณครู พูดคุย อย่างเงียบๆ",
    "el": "καὶ τὸν ποταμὸν δ᾽ ἐπὶ τὴν ἀγορὰν ἀλλ᾽ ὁ ἀδελφὸς γράφει ἐπιστολὴν παρ᾽ αὐτῷ μὲν οὖν",
    "ar": "ذَهَبَ الوَلَدُ إِلَى السُّوقِ وَكَتَبَ رِسَالَةً قُرْبَ النَّهْرِ لَكِنَّ المَطَرَ نَزَلَ فِي المَدِينَةِ مَعَ أُخْتِهِ",
}


def letters():
    """Two letters by each of four people."""
    return [letter for number, letter in enumerate(qp.read("letters/others")[:12]) if number % 3]


def parsed():
    return qp.read("languages/bridge.conllu")


def in_script(code, authors="abc", works="12"):
    """Each author draws phrases with weights of their own, and invents a word after each."""
    phrases, gap = PHRASES[code].split(), " " * (code in ("el", "ar"))
    signs = sorted(filter(str.isalpha, set(PHRASES[code])))
    documents = []
    for author in authors:
        random = Random(author)
        weights = [random.random() ** 2 for _ in phrases]
        for work in works:
            sentences = [
                gap.join(
                    phrase + gap + "".join(random.choices(signs, k=6))
                    for phrase in random.choices(phrases, weights, k=5)
                )
                for _ in range(20)
            ]
            text = {"ja": "。", "th": " "}.get(code, ". ").join(sentences)
            documents.append(qp.Document(f"{code}/{author}{work}", text, author))
    return documents


def _small_views(key):
    return {f"{key}.kernel.views.{view}.features.top": 150 for view in range(2)}


# Each folder's recipe, its texts, and settings, most of which only keep the files small.
FOLDERS = {
    "verify": ("verify", letters, {"trials": 50, **_small_views("verifier")}),
    "impostors": ("impostors", letters, {}),
    "parsed": ("impostors", lambda: letters() + parsed(), {"calibrator": "logistic", "trials": 50}),
    "isotonic": ("impostors", letters, {"calibrator": "isotonic", "trials": 50}),
    "rank-impostors": ("rank-impostors", letters, {"trials": 50, "verifier.features.top": 150}),
    "lambdag": ("lambdag", letters, {"trials": 50, "verifier.references": 3, "verifier.order": 3}),
    "unmasking": ("unmasking", letters, {"verifier.chunk_words": 50}),
    "two-opinions": (
        "two-opinions",
        letters,
        {"trials": 50, "second_opinion.chunk_words": 50, "second_opinion.rounds": 3},
    ),
    "attribute": ("attribute", letters, _small_views("attributor")),
    "burrows-delta": ("burrows-delta", letters, {"attributor.features.top": 50}),
    "svm": ("svm", letters, {"attributor.features.top": 50}),
    "marusenko": (
        "marusenko-euclidean",
        letters,
        {"attributor.features": {"use": "words", "top": 30}},
    ),
    "segment-trained": (
        "segment-trained",
        letters,
        {"segmenter.subjects": 2, "segmenter.trees": 10},
    ),
    "style-cracks": ("style-cracks", letters, {}),
    "features": (
        "features",
        letters,
        {"features.transforms": ["cull", "tfidf", "zscore", {"use": "lsa", "rank": 3}]},
    ),
    "random-indexing": ("features", letters, {"features.transforms": ["random-indexing"]}),
    **{
        f"delta-{code}": ("cosine-delta", lambda code=code: in_script(code), {"language": code})
        for code in PHRASES
    },
}


def answer(fitted):
    """What a fitted recipe says of one case: its numbers, and the rest."""
    task, code = fitted.recipe.task, fitted.recipe.language
    if task == "verify":
        result = fitted.verify(QUESTIONED, KNOWN)
        ratio = [] if result.log10_lr is None else [result.log10_lr]
        return {"numbers": [result.score, *ratio], "words": [result.verdict]}
    if task == "attribute":
        result = fitted.attribute(
            in_script(code, "a", works="345")[-1].text if code else QUESTIONED
        )
        authors = [entry.author for entry in result.ranking]
        return {"numbers": [entry.score for entry in result.ranking], "words": authors}
    if task == "segment":
        result = fitted.segment(Path("mixed.txt"))
        return {"numbers": list(result.strengths), "words": list(result.changes)}
    (row,) = fitted.extract(QUESTIONED)
    features = row.to_dict()["features"]
    return {"numbers": list(features.values()), "words": list(features)}


def write_with_the_release():
    with tempfile.TemporaryDirectory() as release:
        tree = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", release], input=tree, check=True)
        packages = [Path(release, name) for name in ("framework", "plugins", "registry")]
        subprocess.run(
            [sys.executable, "-c", f"import format_1; format_1.write({release!r})"],
            cwd=Path(release, "docs", "examples"),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*packages, HERE]))},
            check=True,
        )


def write(release):
    from quillprint import storage

    assert Path(qp.__file__).is_relative_to(release)
    with tempfile.TemporaryDirectory() as scratch:
        answers = {}
        for name, (recipe, texts, settings) in FOLDERS.items():
            qp.fit(texts(), recipe, overrides=settings).save(Path(scratch, name))
            answers[name] = answer(qp.load_recipe(Path(scratch, name)))
        qp.Index(Path(scratch, "index")).add(Path("essays/archive"))
        qp.Index(Path(scratch, "scripts-index")).add([d for c in PHRASES for d in in_script(c)])
        sources = "".join(path.read_text("utf-8") for path in Path(release).glob("[fp]*/**/*.py"))
        assert sources.count("\n@stored(") == len(storage.CLASSES), "a class was not imported"
        with zipfile.ZipFile(ARCHIVE, "w") as archive:
            said = {"tags": sorted(storage.CLASSES), "answers": answers}
            archive.writestr(zipfile.ZipInfo("release.json"), json.dumps(said), zipfile.ZIP_LZMA)
            for path in sorted(Path(scratch).glob("*/*")):
                member = zipfile.ZipInfo(path.relative_to(scratch).as_posix())
                data = path.read_bytes()
                assert not any(place.encode() in data for place in (release, scratch)), path
                archive.writestr(member, data, zipfile.ZIP_LZMA)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(answer(qp.load_recipe(Path(sys.argv[1])))))
    else:
        write_with_the_release()
