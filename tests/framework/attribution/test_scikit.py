import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

import quillprint as qp
from invented import prose
from quillprint_plugins.attributors.delta import Delta
from quillprint_plugins.features.characters import Characters

# As strings, 10 would sort before 9.
AUTHORS = np.repeat([9, 10, 11], 4)
TEXTS = [prose(author, work, 800) for work, author in enumerate(AUTHORS)]


def test_an_extractor_works_in_a_pipeline_under_a_grid_search():
    counts = qp.estimator(Characters(), features__scale="tfidf")
    pipeline = Pipeline([("counts", counts), ("nearest", KNeighborsClassifier(1, metric="cosine"))])
    search = GridSearchCV(pipeline, {"counts__features__top": np.array([1, 500])}, cv=2)
    search.fit(TEXTS, AUTHORS)
    assert search.best_params_ == {"counts__features__top": 500}
    assert len(search.best_estimator_[:-1].get_feature_names_out()) == 500
    assert search.predict([prose(10, 99)]).tolist() == [10]


def test_an_attributor_works_under_a_grid_search():
    grid = {"attributor__features__top": [1, 300], "attributor__similarity": ["cosine", "eder"]}
    search = GridSearchCV(qp.estimator(Delta()), grid, cv=2).fit(TEXTS, AUTHORS)
    assert search.best_params_["attributor__features__top"] == 300
    assert search.predict([prose(9, 99), prose(10, 99)]).tolist() == [9, 10]


def test_a_named_recipe_gives_the_same_scores_as_the_task():
    model = Pipeline([("attribute", qp.estimator("attribute"))]).fit(TEXTS[:8], AUTHORS[:8])
    result = qp.attribute(prose(10, 99), {"9": TEXTS[:4], "10": TEXTS[4:8]})
    assert is_classifier(model)
    assert model.decision_function([prose(10, 99)]) == pytest.approx([result.margin])
    with pytest.raises(NotFittedError):
        clone(model[-1]).predict(TEXTS)


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [("impostors", {}, "no estimator"), ("attribute", {"attributor__penalti": 1}, "penalty")],
)
def test_a_wrong_recipe_or_parameter_is_named(recipe, options, message):
    with pytest.raises(qp.RecipeError, match=message):
        qp.estimator(recipe, **options)
