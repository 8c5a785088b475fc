"""What a column's name suggests about its part."""

import re
from enum import IntEnum

from selective.tables.headers import squashed, words


class Hint(IntEnum):
    """How clearly a name points to a part. The examples are for the true class."""

    NONE = 0
    WEAK = 1  # size_category
    LIKELY = 2  # actual_species
    CLEAR = 3  # label
    CERTAIN = 4  # true_label


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CONFIDENCE = _set("confidence confidences conf certainty msp margin pmax maxprob konfidenz confiance")
_PROBABILITY = _set("p prob probs proba probas probability probabilities phat softmax likelihood posterior")
LOGIT = _set("logit logits")
_SCORE = _CONFIDENCE | _PROBABILITY | LOGIT | _set("score scores logprob")
_UNCERTAINTY = _set("uncertainty entropy variance std perplexity nonconformity distance ood")
_PREDICTION = _set("prediction predictions pred preds predicted predict yhat ypred ŷ hat guess output response argmax")
_TRUTH = _set("true truth actual gold gt groundtruth ytrue obs observed expected reference target targets")
_CLASS = _set("label labels class category y")
_CORRECT = _set("correct iscorrect correctness right hit match pass passed success grade accurate acc accuracy ok em")
_WRONG = _set("error err wrong incorrect mistake misclassified fail failed miss hallucination hallucinated")
_NUMBER = _set("count counts cnt n num number total rows freq frequency")
_FILLER = _set("is was model max top top1 level value y hat mean predictive of exact answer test val")
# A name that ends in one of these is about an output, and is not that output: response.cost, output.model.
_ABOUT = _set(
    "time at ms seconds date timestamp latency duration cost price model version tokens length size threshold"
)
# The shared word of a set of columns with one per class, as in p_cat and p_dog.
PER_CLASS = _PROBABILITY | LOGIT | _set("pred prediction score scores conf confidence class output y")


def ends_with(name: str, class_name: str) -> bool:
    """Whether a column such as p_spam names that class."""
    ending = words(class_name)
    return 0 < len(ending) < len(words(name)) and words(name)[-len(ending) :] == ending


def _hint(name: str, marks: frozenset[str], also: frozenset[str] = frozenset()) -> Hint:
    """The hint is clear if the name says nothing else, and weak if it has a mark among other words."""
    found = {word for word in words(name) if not word.isdigit()}
    return Hint.NONE if not found & marks else Hint.CLEAR if found <= marks | also | _FILLER else Hint.WEAK


def has(name: str, marks: frozenset[str]) -> bool:
    return not marks.isdisjoint(words(name))


def _ends_in(name: str, marks: frozenset[str]) -> bool:
    return not marks.isdisjoint(words(name)[-1:])


def score(name: str) -> Hint:
    if _ends_in(name, _ABOUT | _set("type")):
        return Hint.NONE
    # The probability of the true class is not known when the model answers.
    if has(name, _TRUTH | _set("label")) and not has(name, _PREDICTION):
        return Hint.NONE
    return _hint(name, _SCORE | _UNCERTAINTY, _PREDICTION | _CLASS)


def is_uncertainty(name: str) -> bool:
    return has(name, _UNCERTAINTY) or (has(name, _SCORE) and has(name, _set("error wrong incorrect")))


def is_confidence(name: str) -> bool:
    return has(name, _CONFIDENCE | _set("max top"))


def is_per_class(name: str) -> bool:
    return has(name, PER_CLASS) or "preds" in name


def is_probability(name: str) -> bool:
    return has(name, _PROBABILITY)


def prediction(name: str) -> Hint:
    if has(name, _SCORE | _UNCERTAINTY | _CORRECT | _WRONG | _TRUTH):
        return Hint.NONE
    if words(name) == ("answer",):
        return Hint.WEAK
    vague = _set("output response model")
    hint = _hint(name, _PREDICTION | _set("model top1"), _CLASS)
    if has(name, _PREDICTION - vague | _set("top1")):
        # A predicted price is a prediction, and a prediction's time is not.
        return Hint.NONE if _ends_in(name, _ABOUT) and not has(name, _set("predicted pred")) else hint
    says_answer = hint == Hint.CLEAR or _ends_in(name, _CLASS | _set("answer text content choice"))
    return hint if says_answer and not _ends_in(name, _ABOUT) else Hint.NONE


def is_prediction(name: str) -> bool:
    """Whether it can hardly be anything but some model's answer, unlike `output` or `response`."""
    return bool(prediction(name)) and not has(name, _set("output response answer model"))


def _names_true_class(name: str) -> bool:
    return words(name)[:1] in (("correct",), ("right",)) and has(name, _CLASS | _set("answer option choice"))


def label(name: str) -> Hint:
    if _names_true_class(name):
        return Hint.CERTAIN
    if has(name, _SCORE | _UNCERTAINTY | _PREDICTION | _CORRECT | _WRONG):
        return Hint.NONE
    if has(name, _TRUTH):
        return Hint.CERTAIN if _hint(name, _TRUTH, _CLASS | _set("ground")) == Hint.CLEAR else Hint.LIKELY
    if words(name) in (("answer",), ("outcome",), ("category",), ("class",)):
        return Hint.WEAK
    return _hint(name, _CLASS)


def is_truth(name: str) -> bool:
    """Whether it can hardly be anything but the true class, unlike `category` or `target_language`."""
    return label(name) >= (Hint.LIKELY if has(name, _set("true truth actual gold gt groundtruth")) else Hint.CLEAR)


def correct(name: str) -> Hint:
    if has(name, _SCORE | _NUMBER | _set("not")) or _names_true_class(name):
        return Hint.NONE
    return _hint(name, _CORRECT, _PREDICTION)


def wrong(name: str) -> Hint:
    if has(name, _SCORE | _NUMBER):
        return Hint.NONE
    negated = has(name, _set("not")) and has(name, _CORRECT)
    return Hint.CLEAR if negated else _hint(name, _WRONG | _set("errors"), _PREDICTION)


def grade(name: str) -> Hint:
    """The hint is certain for a name that can only be about the answer, unlike `success` or `error`."""
    hint = max(correct(name), wrong(name))
    plain = has(name, _set("correct iscorrect correctness wrong incorrect"))
    return Hint.CERTAIN if hint == Hint.CLEAR and plain else hint


def count(name: str) -> Hint:
    units = _set("row examples samples items star predictions obs records record cases sample")
    if _hint(name, _NUMBER, units) == Hint.CLEAR and words(name) not in (("row", "number"), ("row", "num")):
        return Hint.CLEAR
    return Hint.WEAK if squashed(name) in ("size", "weight", "weights", "sampleweight", "f0") else Hint.NONE


def error_count(name: str) -> Hint:
    counted = has(name, _NUMBER | _set("sum")) and has(name, _WRONG)
    if counted or has(name, _set("errors mistakes failures")):
        return Hint.CLEAR
    return Hint.WEAK if wrong(name) == Hint.CLEAR else Hint.NONE


def correct_count(name: str) -> Hint:
    counted = has(name, _NUMBER | _set("sum")) and has(name, _CORRECT)
    if counted or has(name, _set("hits successes")):
        return Hint.CLEAR
    return Hint.WEAK if correct(name) == Hint.CLEAR else Hint.NONE


def is_sampling_weight(name: str) -> bool:
    """A measurement such as `weight_kg` or `birth_weight` does not count."""
    sampling = _set("sample sampling survey design importance inverse inv final case row example obs population")
    marks = _set("weight weights wt wgt ipw iptw pweight sampleweight")
    return _hint(name, marks, sampling | _PROBABILITY | _set("propensity")) == Hint.CLEAR


def is_sampling_chance(name: str) -> bool:
    return has(name, _set("sampling inclusion")) and has(name, _PROBABILITY | _set("rate fraction chance"))


def may_be_chance(name: str) -> bool:
    """Whether a column that was given as the weight lacks a weight's name."""
    return not has(name, _set("w weight weights wt wgt ipw iptw pweight sampleweight inverse inv"))


def is_model(name: str) -> bool:
    """A name such as `car_model` or `judge_model` does not count."""
    about = _set("name id version variant key base run config meta metadata request response output ai ml")
    marks = _set("model models system engine checkpoint ckpt llm classifier estimator")
    return has(name, marks) and set(words(name)) <= marks | about


def identifier(name: str) -> Hint:
    """The hint is clear for the example's own name, and weak for that of something which it belongs to."""
    if has(name, _CLASS | _PREDICTION | _TRUTH | _SCORE | _NUMBER - _set("number num")):
        return Hint.NONE
    own = _set("id uid uuid guid qid file filename path filepath url")
    things = _set("example sample item row record image img question prompt text sentence query input name")
    owners = _set("doc document patient subject user customer session conversation participant speaker cluster")
    if _hint(name, own, things) == Hint.CLEAR:
        return Hint.CLEAR
    named = _hint(name, things | owners, _set("number num no key idx index")) == Hint.CLEAR
    return Hint.WEAK if named or has(name, own) or re.search(r"[a-z]ID$", name) else Hint.NONE


def is_time(name: str) -> bool:
    return has(name, _set("date time timestamp created hour day week month year"))


def is_judge(name: str) -> bool:
    return has(name, _set("judge judged grader autorater entailment"))


def is_known(name: str) -> bool:
    """Whether a cell reads like the name of a column we use."""
    roles = (score, prediction, label, correct, wrong, count, error_count, correct_count)
    return len(name) <= 40 and any(role(name) for role in roles)


def is_week(name: str) -> bool:
    """The week's number, and not `hours_per_week` or `day_of_week`."""
    return set(words(name)) - _set("iso number no id") == {"week"}


def is_time_of_logging(name: str) -> bool:
    return set(words(name)) <= _set("date time datetime timestamp ts day month at created logged log event request utc")
