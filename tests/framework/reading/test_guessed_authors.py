"""Authors that folders and file names give, beside others."""

import pytest

import quillprint as qp
from invented import prose, write
from made_messages import letter
from quillprint.reading.one_author import of_one_author
from quillprint.reading.texts import as_documents


def saved(folder, names):
    return write([qp.Document(name, prose(n, 0, 150)) for n, name in enumerate(names)], folder)


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        ("ann/essay_1 ann/essay_2 bob/essay_1", "ann ann bob"),
        ("ann/essay_1 ann/letter bob/letter", "ann ann bob"),
        ("a/Austen_Emma a/Austen_Susan b/Eliot_Romola", "Austen Austen Eliot"),
        ("a/Austen_Emma a/Eliot_Romola b/Austen_Susan", "Austen Eliot Austen"),
    ],
)
def test_several_folders_are_authors_unless_their_files_name_them(tmp_path, names, authors):
    saved(tmp_path, [f"{name}.txt" for name in names.split()])
    found = as_documents(sorted(tmp_path.iterdir()), "candidates")
    assert [document.author for document in found] == authors.split()


@pytest.mark.parametrize("owner", ["ann", "bob"])
def test_an_email_in_a_folder_of_authors_does_not_change_whose_texts_are_picked(tmp_path, owner):
    saved(tmp_path, ["ann/a.txt", "bob/b.txt"])
    (tmp_path / owner / "note.eml").write_text(letter("The Office", "I shall come on Monday."))
    picked = of_one_author(qp.read(tmp_path), "ann")
    assert [one.id for one in picked] == sorted(map(str, (tmp_path / "ann").iterdir()))


def test_a_whole_class_given_as_known_texts_is_pointed_out(tmp_path):
    saved(
        tmp_path, [f"{n}_50{i}_assignsubmission_file/a.txt" for i, n in enumerate(["Ann", "Bob"])]
    )
    warnings = qp.verify(prose(0, 1, 200), known=tmp_path).warnings
    assert any("such as Ann and Bob" in warning for warning in warnings)
