"""scikit-learn's classifiers by name, for the methods that let a recipe choose one."""

from importlib import import_module
from typing import Any

from quillprint import RecipeError
from quillprint.components import suggest

# The modules of the usual classifiers. Finding any other imports all of scikit-learn, which takes a
# second longer.
_HOMES = {
    "LinearSVC": "svm",
    "SVC": "svm",
    "LogisticRegression": "linear_model",
    "RidgeClassifier": "linear_model",
    "MultinomialNB": "naive_bayes",
    "KNeighborsClassifier": "neighbors",
    "NearestCentroid": "neighbors",
    "RandomForestClassifier": "ensemble",
}


def classifier_named(name: str, seed: int, **parameters: Any) -> Any:
    """Return a new classifier of the class with this name, such as "LinearSVC"."""
    try:
        classifier = _class_named(name)(**parameters)
    except TypeError as error:
        raise RecipeError(f'classifier: "{name}" cannot be made so: {error}') from error
    if "random_state" in classifier.get_params():
        classifier.set_params(random_state=seed)
    return classifier


def _class_named(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"sklearn.{_HOMES[name]}"), name)
    from sklearn.utils import all_estimators

    classes = dict(all_estimators("classifier"))
    if name not in classes:
        raise RecipeError(f'classifier: scikit-learn has no "{name}".{suggest(name, classes)}')
    return classes[name]
