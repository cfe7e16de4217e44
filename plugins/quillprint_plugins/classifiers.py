"""scikit-learn's classifiers by name, for the methods that let a recipe choose one."""

from typing import Any

from quillprint import RecipeError
from quillprint.errors import suggest


def classifier_named(name: str, seed: int, **parameters: Any) -> Any:
    """A new classifier of the class with that name, such as "LinearSVC"."""
    from sklearn.utils import all_estimators

    classes = dict(all_estimators("classifier"))
    if name not in classes:
        raise RecipeError(f'classifier: scikit-learn has no "{name}".{suggest(name, classes)}')
    try:
        classifier = classes[name](**parameters)
    except TypeError as error:
        raise RecipeError(f'classifier: "{name}" cannot be made so: {error}') from error
    if "random_state" in classifier.get_params():
        classifier.set_params(random_state=seed)
    return classifier
