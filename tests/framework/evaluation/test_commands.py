"""What `evaluate` and `fit` do with a call that is partly wrong."""

import pytest

import quillprint as qp


@pytest.fixture
def authors(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return examples / "letters" / "others"


def test_a_recipe_that_cannot_run_loses_no_other_recipes_figures(cli, authors):
    recipes = "--recipe marusenko-fisher --recipe cosine-delta --words 100"
    ran = cli("evaluate", authors, *recipes.split())
    assert ran.code == 2
    assert ran.err.startswith("marusenko-fisher: ")
    assert "accuracy" in ran.out
    with pytest.raises(qp.RecipeError, match="needs syntax"):
        qp.evaluate(authors, ["marusenko-fisher", "cosine-delta"], words=100)


def test_an_option_that_no_recipe_heeds_is_refused(cli, authors):
    ran = cli("evaluate", authors, "--recipe", "cosine-delta", "--known", 2)
    assert (ran.code, ran.err) == (2, "known: only a recipe for verify takes this option.\n")


def test_a_seed_draws_other_trials_for_a_fitted_recipe(authors):
    fitted = qp.fit(authors, "impostors")
    first, second = (qp.evaluate(authors, fitted, seed=n, trials=1)[0] for n in (1, 2))
    assert first.details.ids != second.details.ids


def test_a_fit_is_not_written_where_a_named_recipe_would_hide_it(cli, authors, tmp_path):
    ran = cli("fit", authors, "--recipe", "impostors", "-o", "impostors")
    assert (ran.code, list(tmp_path.iterdir())) == (2, [])
    assert "./impostors" in ran.err
    assert cli("fit", authors, "--recipe", "impostors", "-o", "./impostors").code == 0
    assert qp.load_recipe("./impostors").reference.ids


def test_a_task_that_never_fits_says_so_whatever_the_data(cli, authors):
    assert "nothing to fit" in cli("fit", authors, "--recipe", "reuse", "-o", "new").err


def test_the_seed_of_a_fit_also_splices_its_documents(authors, monkeypatch):
    from quillprint.evaluation import segmentation

    monkeypatch.setattr(segmentation, "fit", lambda recipe, study: study.seed)
    assert qp.fit(authors, "segment-trained", overrides={"seed": 7}) == 7


@pytest.mark.parametrize("texts", [{}, {"a.txt": ""}, {"a.txt": "One text is no reference."}])
def test_a_fit_on_next_to_nothing_leaves_the_earlier_one(cli, authors, tmp_path, texts):
    assert cli("fit", authors, "--recipe", "impostors", "-o", "kept").code == 0
    (tmp_path / "data").mkdir()
    for name, text in texts.items():
        (tmp_path / "data" / name).write_text(text)
    ran = cli("fit", "data", "--recipe", "verify", "-o", "kept")
    assert (ran.code, ran.out) == (2, "")
    assert len(qp.load_recipe("kept").reference.ids) > 20


@pytest.mark.parametrize(
    "call", ["evaluate --recipe impostors --test", "fit -o new --recipe", "explore --export"]
)
def test_an_unset_shell_variable_is_not_taken_for_no_option(cli, authors, call):
    command, *options = call.split()
    assert cli(command, authors, *options, "").code == 2


def test_a_text_in_another_language_is_named(authors, examples):
    czech = qp.Document("most", qp.read(examples / "languages" / "most.txt")[0].text, "cook")
    (result,) = qp.evaluate([*qp.read(authors), czech], "impostors", trials=1)
    assert any("most is in" in warning for warning in result.warnings)


def test_problems_of_one_truth_and_a_reference_that_is_all_tested(authors):
    texts = qp.read(authors)
    problems = [
        qp.Problem(a.id, a, (b, c), True) for a, b, c in zip(*[iter(texts)] * 3, strict=True)
    ]
    (result,) = qp.evaluate(problems, "impostors")
    assert "same truth" in result.warnings[0]
    with pytest.raises(qp.InputError, match="left as a reference"):
        qp.evaluate(texts, "impostors", test=problems)
