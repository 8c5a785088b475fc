"""What a certificate promises."""

from collections.abc import Mapping

from selective.core.certificate import Certificate
from selective.core.conditions import in_words
from selective.core.delta import DIVISORS, Divisor
from selective.core.groups import GroupCertificate
from selective.core.inspection import Inspection
from selective.core.kinds import AnyCertificate, AnyFdrCertificate
from selective.core.methods import METHODS
from selective.core.reading import Columns
from selective.core.results import Summary, summarize
from selective.core.samples.counts import Counts
from selective.diagnostics.regions import Region
from selective.wording import costs, evidence, numbers, refusals, sheets

PROMISES = {name: method.promise for name, method in METHODS.items()}
CHOOSING_AFTERWARDS = (
    "Trying several methods, scores or settings and keeping the best spends δ once for each. "
    "Choose before looking, or confirm the choice on fresh rows."
)
PROVED_CHOICE = "At a δ this small, sgr's guarantee can fail in extreme cases; uniform is the proved choice."


def assumptions(certificate: AnyCertificate) -> list[str]:
    each_round = " in each round" if "rounds" in certificate.delta_divisors else ""
    chosen = "The targets and δ"
    if "method" in certificate.settings:
        chosen = f"{'The costs' if certificate.costs else 'ε'}, δ and the method"
    return [
        *evidence.sampling_assumptions(certificate.evidence, evidence.cluster_noun(certificate.provenance)),
        "The labels are right.",
        "The model saw none of the rows in training or tuning.",
        f"The number of rows{each_round} was fixed beforehand: none were added after a refusal.",
        *(["The labelled rows are a random sample of all the rows."] if certificate.unlabelled else []),
        f"{chosen} were chosen before looking at the result.",
        *(["The groups keep the shares that they have in these rows."] if certificate.needs_same_mix else []),
    ]


def assumptions_in_brief(certificate: AnyFdrCertificate) -> str:
    known = certificate.evidence or evidence.PLAIN
    units = f"{evidence.cluster_noun(certificate.provenance)}s" if known.clustered else "rows"
    drawn = f"independent, rightly weighted {units}" if known.weighted else f"independent, typical {units}"
    labels = "right labels on a random share" if known.judged else "right labels"
    goal = "the costs" if certificate.costs else "ε"
    return (
        f"Assumes {drawn} that the model never saw, {labels}, and their number, {goal}, δ and the method chosen before "
        "looking."
    )


def target(certificate: AnyFdrCertificate) -> str:
    rate = "a mean loss" if certificate.evidence and certificate.evidence.partial_credit else "an FDR"
    sure = numbers.confidence(certificate.delta)
    return f"{rate} of at most {numbers.setting(certificate.epsilon)} with {sure} confidence"


def claim(certificate: AnyFdrCertificate, answers: str, where: str = "") -> str:
    within = evidence.within(certificate.evidence, certificate.epsilon, answers)
    proviso = evidence.proviso(certificate.evidence, evidence.cluster_noun(certificate.provenance))
    return f"with {numbers.confidence(certificate.delta)} confidence, {within}{where}{proviso}."


def no_rule(certificate: AnyFdrCertificate, start: str) -> str:
    """The sentence of a result that certifies nothing."""
    if certificate.costs:
        return costs.review_everything(certificate.costs)
    design = certificate.design
    yet = " yet" if design and design.left and design.hopeful else ""
    return f"{start}{yet} for {target(certificate)}."


def without_a_test(certificate: AnyFdrCertificate, sentence: str) -> Summary | None:
    """The summary if no one ε was tested: a sheet has too few labels yet, or reviewing everything is cheaper."""
    if certificate.design and not certificate.rows:
        return Summary(sentence, notes=[sheets.nothing_yet(certificate.design)])
    if certificate.reason != "review_is_cheaper":
        return None
    figures = [*row_figures(certificate), *costs.figures(certificate.costs)]
    return Summary(sentence, figures, notes=[*refusals.lines(certificate), *cautions(certificate)])


def verdict(certificate: Certificate, counts: Counts | None = None) -> str:
    """The guarantee in one sentence. With `counts`, the threshold is shortened to fit a headline."""
    if certificate.threshold is None:
        return no_rule(certificate, "No threshold is certified")
    threshold = numbers.threshold_text(certificate.threshold, counts)
    rule = f"{numbers.sign(certificate.comparison)} {numbers.for_headline(threshold) if counts else threshold}"
    sentence = f"Answer when the score is {rule}: {claim(certificate, 'those answers')}"
    if certificate.provenance and certificate.provenance.missed_class:
        missed, rows = certificate.provenance.missed_class
        sentence += f" But it misses the rare class: {missed:,} of its {rows:,} rows are answered as the other one."
    return sentence


def shared_among(candidates: int) -> str:
    return f"Each candidate is certified at δ/{candidates:,}, so keeping the best after looking is valid."


def assumed(certificate: AnyCertificate) -> list[str]:
    return [f"Assumed: {sentence}" for sentence in certificate.assumed]


def cautions(certificate: AnyFdrCertificate) -> list[str]:
    notes = [*costs.notes(certificate.costs), *assumed(certificate), *evidence.about_judge(certificate.evidence)]
    return [*notes, PROVED_CHOICE] if certificate.lacks_proof else notes


@summarize.register
def summary(certificate: Certificate, counts: Counts | None = None) -> Summary:
    sentence = verdict(certificate, counts)
    table = part_rows(certificate.candidates, "Candidate")
    if untested := without_a_test(certificate, sentence):
        return untested._replace(table=table)
    notes = refusals.lines(certificate, counts)
    settings = f"{settings_text(certificate)}, each test at a level of {numbers.level(certificate.level)}"
    figures = [*row_figures(certificate), *_threshold_figures(certificate), *costs.figures(certificate.costs)]
    return Summary(sentence, [*figures, ("Method", settings)], table, [*notes, *cautions(certificate)])


@summarize.register
def _group_summary(certificate: GroupCertificate, counts: Counts | None = None) -> Summary:
    groups = numbers.plural(len(certificate.groups), "group")
    sentence = no_rule(certificate, "No group has a threshold certified")
    if untested := without_a_test(certificate, sentence):
        return untested
    if certified := sum(part.certified for part in certificate.groups.values()):
        promised = claim(certificate, "the answers", " in every one of them")
        sentence = f"{certified:,} of {groups} can answer, each at its own threshold: {promised}"
    answered = evidence.answered(certificate.evidence, certificate.errors, certificate.accepted)
    figures = [
        *row_figures(certificate),
        ("Coverage", f"{numbers.percent(certificate.coverage)} ({answered})"),
        *costs.figures(certificate.costs),
        ("Method", settings_text(certificate)),
    ]
    table = part_rows(certificate.groups, "Group", coverage_heading(certificate))
    return Summary(sentence, figures, table, [*refusals.lines(certificate), *cautions(certificate)])


def coverage_heading(certificate: AnyFdrCertificate) -> str:
    """A sheet from the top does not tell how many rows each group has in the pool."""
    return "Of its top rows" if certificate.design and certificate.design.cut is not None else "Coverage"


def delta_text(delta: float, divisors: Mapping[Divisor, int]) -> str:
    """δ, and where it went."""
    among = " and ".join(f"{divisors[name]:,} {name}" for name in DIVISORS if name in divisors)
    return f"{delta:g}, shared among {among}" if among else f"{delta:g}"


def settings_text(certificate: AnyFdrCertificate) -> str:
    delta = delta_text(certificate.delta, certificate.delta_divisors)
    return f"{certificate.method}, ε = {certificate.epsilon:g}, δ = {delta}"


def row_figures(certificate: AnyFdrCertificate) -> list[tuple[str, str]]:
    provenance = certificate.provenance
    noun = evidence.cluster_noun(provenance)
    figures = [("Rows", evidence.rows_held(certificate.evidence, certificate.rows, certificate.total_errors, noun))]
    figures += drawn_figures(certificate)
    if provenance:
        figures.append(("Score", score_in_words(provenance.columns)))
    if provenance and provenance.rows_left_out:
        figures.append(("Bad rows", f"{provenance.rows_left_out:,} left out"))
    return figures


def drawn_figures(certificate: AnyCertificate) -> list[tuple[str, str]]:
    if certificate.unlabelled:
        return [("Unlabelled", f"{certificate.unlabelled:,} more, which count in the coverage")]
    return [sheets.figure(certificate.design)] if certificate.design else []


def _threshold_figures(certificate: Certificate) -> list[tuple[str, str]]:
    if certificate.threshold is None:
        return [] if certificate.chosen is None else [("Explained", certificate.chosen)]
    known = certificate.evidence
    unscored = f", counting {numbers.plural(certificate.unscored, 'row')} with no score" if certificate.unscored else ""
    answered = evidence.answered(known, certificate.errors, certificate.accepted)
    return [
        *([] if certificate.chosen is None else [("Chosen", certificate.chosen)]),
        ("Threshold", f"score {numbers.rule_text(certificate.threshold, certificate.comparison)}"),
        ("Coverage", numbers.percent(certificate.coverage) + (" of the pool" if certificate.design else "") + unscored),
        (f"Observed {evidence.rate_name(known)}", f"{numbers.percent(certificate.fdr)} ({answered})"),
        ("Bound", numbers.percent_up(certificate.bound)),
    ]


def part_rows(parts: dict[str, Certificate], heading: str, coverage: str = "Coverage") -> list[dict[str, str]]:
    return [
        {
            heading: name or "(blank)",
            "Threshold": numbers.rule_text(part.threshold, part.comparison),
            "Rows": numbers.count(part.rows),
            coverage: numbers.percent(part.coverage),
            **({"ε": f"{part.costs.epsilon or 0:g}", "Cost": costs.amount(part.costs.cost)} if part.costs else {}),
            "Result": refusals.with_next_step(part) or evidence.answered(part.evidence, part.errors, part.accepted),
        }
        for name, part in parts.items()
    ]


def region_rows(regions: list[Region], counts: Counts, tested: bool = True) -> list[dict[str, str]]:
    return [
        {
            "From τ": numbers.short_threshold(region.start, counts),
            "To τ": numbers.short_threshold(region.end, counts),
            "FDR": f"{numbers.percent(region.fdr_start)} → {numbers.percent(region.fdr_end)}",
            "Rows answered": f"{region.accepted_start:,} → {region.accepted_end:,}",
            "Evidence": "not tested" if not tested else "significant" if region.significant else "may be chance",
        }
        for region in regions
    ]


def inspected(inspection: Inspection, certificate: Certificate, counts: Counts) -> str:
    method, known = certificate.method, certificate.evidence
    facts = (
        f"At τ = {numbers.threshold_text(inspection.threshold, counts)}: "
        f"{evidence.answered(known, inspection.errors, inspection.accepted)}, "
        f"{evidence.rate_name(known)} {numbers.percent(inspection.fdr)}, "
        f"upper bound {numbers.percent_up(inspection.bound)}, coverage {numbers.percent(inspection.coverage)}."
    )
    if inspection.threshold == certificate.threshold:
        return f"{facts} This is the certified threshold."
    if inspection.covered:
        return f"{facts} Certified at ε: {method} covers every passing τ that it tries, even one picked after looking."
    if not inspection.passes:
        return f"{facts} Not certified: its bound is above ε."
    covers = "the thresholds on its list" if certificate.tested else "the τ that its search returns"
    return f"{facts} Not certified: it passes the test, but {method} covers only {covers}."


def origin(certificate: AnyCertificate) -> str:
    """The rows and the score that a certificate speaks of."""
    provenance = certificate.provenance
    if provenance is None:
        return "From arrays."
    columns = provenance.columns
    parts = [f"From {provenance.name}"]
    if provenance.options.sheet:
        parts.append(f"sheet {provenance.options.sheet!r}")
    if provenance.scope:
        parts.append(f"where {in_words(provenance.scope)}")
    if certificate.design:
        parts.append(f"{sheets.rounds_used(certificate.design)} of a sheet")
    parts.append(f"scored by {numbers.listed([columns.score] if columns.score else columns.per_class, 3)}")
    if rivals := certificate.delta_divisors.get("candidates"):
        parts.append(f"the best of {rivals:,} candidates")
    if columns.grouped:
        parts.append(f"with one threshold per {grouping(columns)}")
    return ", ".join(parts) + "."


def grouping(columns: Columns) -> str:
    return repr(columns.group) if columns.group else "predicted class"


def class_source(columns: Columns) -> str:
    return f"{'the logits in ' if columns.logits else ''}{numbers.listed(columns.per_class, 3)}"


def score_in_words(columns: Columns) -> str:
    if columns.score:
        return f"{columns.score!r}{', where lower is better' if columns.lower_is_better else ''}"
    source = class_source(columns)
    if columns.positive_class is None:
        return f"the largest class probability, from {source}"
    positive = f"the probability of class {columns.positive_class!r} from {source}"
    return positive if columns.positive_only else f"max(p, 1 − p), with p {positive}"


def made(certificate: AnyCertificate) -> list[str]:
    """When, and with what note, where the certificate records that."""
    when = [f"Made on {certificate.created[:10]} at {certificate.created[11:16]} UTC."] if certificate.created else []
    return when + ([f"Note: {certificate.note}"] if certificate.note else [])
