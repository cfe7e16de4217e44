"""Each measure of an evaluation, named and explained for a reader who has not met it."""

from quillprint.reports.formatting import titled

_MEASURES = {
    "auc": ("AUC", "how often a pair by one author outranks a pair by two; 0.5 is guessing"),
    "eer": ("Equal error rate", "the error where both kinds are equally common; lower is better"),
    "cllr": ("Cllr", "the cost of wrong and overconfident ratios; 0 is perfect, 1 is useless"),
    "cllr_min": ("Least Cllr", "Cllr under the best possible calibration"),
    "c_at_1": ("c@1", "accuracy, with some credit for giving no answer"),
    "f1": ("F1", "precision and recall in one number"),
    "f05u": ("F0.5u", "like F1, but harder on false matches and on missing answers"),
    "brier": ("Brier score", "how near the probabilities come to the truth; 1 is best"),
    "false_same": ("Wrongly “same”", "of the pairs by different authors"),
    "false_different": ("Wrongly “different”", "of the pairs by one author"),
    "true_same": ("Rightly “same”", "of the pairs by one author"),
    "true_different": ("Rightly “different”", "of the pairs by different authors"),
    "unanswered": ("Unanswered", "the share of trials that got no answer"),
    "accuracy": ("Accuracy", "the share of texts that went to their author"),
    "closed_macro_f1": ("Closed macro F1", "macro F1 of the first-ranked, on insiders' texts"),
    "insiders_right": ("Insiders right", "the share of candidates' texts given to their author"),
    "outsiders_named": ("Outsiders named", "the share of outsiders' texts given to a candidate"),
    "confident_right": (
        "Right at 90%",
        "the share right of names with a probability of 90% or more",
    ),
    "macro_f1": ("Macro F1", "F1 averaged over the classes, so that each counts the same"),
    "declined": ("Declined", "the share of texts for which nobody was named"),
    "precision": ("Precision", "the share of the findings that were right"),
    "recall": ("Recall", "the share of the true cases that were found"),
    "ranked_first": ("Ranked first", "how often the true author led, named or not"),
    "one_author_cut": ("False alarms", "the share of one-author documents that were cut"),
    "plagdet": ("Plagdet", "F1 over characters, lowered where a passage is found in pieces"),
    "passage_f1": ("Passage F1", "F1 over the characters of the passages, in both texts"),
    "passage_precision": (
        "Passage precision",
        "the share of the marked characters that were copied",
    ),
    "passage_recall": ("Passage recall", "the share of the copied characters that were marked"),
    "granularity": ("Granularity", "the pieces in which a passage is found; 1 is best"),
}


def name_of(metric: str) -> str:
    return _MEASURES[metric][0] if metric in _MEASURES else titled(metric)


def in_sentence(metric: str) -> str:
    """Return a metric's name for use within a sentence: lower case unless an abbreviation."""
    name = name_of(metric)
    return name[0].lower() + name[1:] if name[1:2].islower() else name


def meaning_of(metric: str) -> str:
    return _MEASURES[metric][1] if metric in _MEASURES else ""
