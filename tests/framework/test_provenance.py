"""No input's hash takes the place of another's."""

import quillprint as qp
from invented import prose
from quillprint.documents import FileInfo
from quillprint.results import corpus_hash


def test_a_text_may_have_the_name_of_a_corpus():
    texts = [qp.Document("corpus", "a b c", file=FileInfo(name="corpus")), qp.Document("z", "a d")]
    first, second = (row.provenance for row in qp.extract_features(texts))
    assert first.inputs == {"corpus (2)": texts[0].sha256, "corpus": corpus_hash(texts)}
    assert first.files == {"corpus (2)": texts[0].file}
    assert second.inputs == {"z": texts[1].sha256, "corpus": corpus_hash(texts)}


def test_two_texts_of_one_result_may_share_an_id():
    one, other = (qp.Document("letter", prose(0, work, 50)) for work in (0, 1))
    provenance = qp.tokenize(one)[0].provenance.with_inputs([one, other])
    assert provenance.inputs == {"letter": one.sha256, "letter (2)": other.sha256}
