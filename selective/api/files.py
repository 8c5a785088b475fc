"""The public functions on files and DataFrames."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar

from selective.api.arguments import documented
from selective.api.keywords import asking, warn_of
from selective.core.certifying import before_any_round
from selective.core.errors import DEFAULT_DELTA, InputError
from selective.core.guarantee import require_certificate
from selective.core.kinds import AnyCertificate, AnyCheck, AnyFdrCertificate, Promise
from selective.core.reading import Reading
from selective.core.sheet import Unfinished
from selective.export.answered import OUTPUT_SUFFIXES
from selective.export.certificate_json import read_certificate, to_json
from selective.export.files import replacing
from selective.jobs.apply import Application, ApplyRequest
from selective.jobs.certify import Certified, CertifyRequest, certify_data
from selective.jobs.check import CheckRequest, check_saved
from selective.jobs.request import Request
from selective.jobs.sample import SampleRequest, draw_sheet
from selective.tables.source import Source

AnyPath = str | PathLike[str]
# A path, or a pandas, Polars or Arrow frame.
Data = Any
Kind = TypeVar("Kind", bound=AnyCertificate)
_DATA_SUFFIXES = (*OUTPUT_SUFFIXES, ".xlsx", ".npz", ".gz")


@documented
def certify_file(
    path: Data,
    *,
    epsilon: float | None = None,
    delta: float = DEFAULT_DELTA,
    method: str | None = None,
    report: AnyPath | None = None,
    candidates: Sequence[str] | None = None,
    directions: Mapping[str, str] | None = None,
    predictions: Sequence[str] | None = None,
    outcomes: Sequence[str] | None = None,
    model: str | None = None,
    promise: Promise = "each",
    cost_wrong: float | None = None,
    cost_review: float | None = None,
    note: str | None = None,
    **reading: Any,
) -> AnyFdrCertificate:
    """Certify a threshold on a file or a DataFrame of labelled scores, as ``selective certify`` does.

    Parameters
    ----------
    path : path or DataFrame
        A file in any format that Selective reads, or a pandas, Polars or Arrow frame.
    epsilon, delta, method : optional
        The target FDR, the failure probability and the search, as in `certify`.
    report : path, optional
        Where to write a self-contained HTML report.
    candidates : sequence of str, optional
        Score columns to compare. Each is certified at δ/S, and the one with most coverage is kept.
    directions : dict, optional
        "lower" or "higher" for a candidate, to say which of its values are better. By default its name decides.
    predictions, outcomes : sequence of str, optional
        For models side by side in one row: each candidate's own answers, or its own grades, in the same order.
    model : str, optional
        The column that names the models stacked in the file. They are compared in the same way, on every candidate.
    promise : {"each", "overall"}, default "each"
        With a grouping, as in `certify_groups`.
    cost_wrong, cost_review : float, optional
        In place of `epsilon`, as in `certify`.
    note : str, optional
        Kept with the certificate, and shown on its card and in its report: the model's version, say.
    **reading
        How to read the data, such as ``score="p"``, ``group="site"`` or ``cluster="document"``. `ReadingOptions`
        lists them all. Columns that are not named are guessed.

    Returns
    -------
    Certificate, GroupCertificate or OverallCertificate
        One of the last two if a grouping is named. It remembers the columns, so it can check and answer other files.

    Raises
    ------
    InputError
        If the data cannot be used, can be read in more than one way, or raises a doubt.

    Warns
    -----
    UserWarning
        For anything doubtful that cannot make the claim false. The certificate keeps these in `warnings`.

    Notes
    -----
    Assumes independent draws from the data that the model will meet, none seen in training, with right labels, and
    settings chosen before looking.

    {geifman}

    Examples
    --------
    >>> import pandas as pd, selective
    >>> frame = pd.DataFrame({"confidence": [0.95] * 400 + [0.6] * 100, "correct": [1] * 450 + [0] * 50})
    >>> print(selective.certify_file(frame, method="uniform"))
    Answer when the score is ≥ 0.95: with 95% confidence, at most 5% of those answers are wrong.
    """
    settings = {"epsilon": epsilon, "delta": delta, "method": method, "promise": promise}
    costs = {"cost_wrong": cost_wrong, "cost_review": cost_review}
    scores = [candidates] if isinstance(candidates, str) else candidates
    lineup = {"candidates": scores, "directions": directions, "predictions": predictions, "outcomes": outcomes}
    with asking(CertifyRequest, {**reading, **settings, **costs, **lineup, "model": model}) as request:
        try:
            return hand_over(certify_data(request, path).with_note(note), request, report, path)
        except Unfinished as unfinished:
            return before_any_round(request.kind, unfinished.design, *request.settings)


def sample_file(
    pool: Data,
    output: AnyPath | None = None,
    *,
    budget: int | None = None,
    rounds: int | None = None,
    top: float | None = None,
    seed: int | None = None,
    after: Data = None,
    certificate: AnyCertificate | None = None,
    exact_cells: bool = False,
    **reading: Any,
) -> Any:
    """Draw a random sheet of rows to label, as ``selective sample`` does. `certify_file` then needs no keyword.

    Parameters
    ----------
    pool : path or DataFrame
        Rows with a score, like those that the model will meet.
    output : path, optional
        A .csv, .tsv or .parquet file to write.
    budget : int
        How many rows can be labelled.
    rounds : int, default 1
        How many looks to allow, each at δ/rounds. Each look has twice the rows of the one before.
    top : float, optional
        Draw only from this share of the most confident rows: a little above the coverage that you hope for.
    seed : int, optional
        The same pool and seed give the same sheet. By default it is a new one, which the sheet records.
    after : path or DataFrame, optional
        Labelled rows that were refused. They become round 1 of 4, so it takes no budget, rounds or top.
    certificate : Certificate, GroupCertificate or OverallCertificate, optional
        Draw only from the rows that it answers. The sheet is then for `monitor_file` or `check_certificate`.
    exact_cells : bool, optional
        Put no apostrophe before text that a spreadsheet would run as a formula.
    **reading
        How to read the data, such as ``score="p"``. `ReadingOptions` lists them all.

    Returns
    -------
    SheetDesign or pandas.DataFrame
        With `output`, the design. Without it, the sheet.

    Notes
    -----
    Assumes that the pool's rows are independent, and that the model saw none of them in training.

    Examples
    --------
    >>> import numpy as np, pandas as pd, selective
    >>> sheet = selective.sample_file(pd.DataFrame({"score": np.linspace(0, 1, 5000)}), budget=800, rounds=2, seed=1)
    >>> selective.certify_file(sheet).design.left
    400
    >>> sheet.loc[:399, "correct"] = 1 * (sheet["score"] > 0.1) * (sheet["selective_row"] % 100 > 0)
    >>> selective.certify_file(sheet).certified
    True
    """
    own = {"budget": budget, "rounds": rounds, "top": top, "seed": seed, "after": after, "certificate": certificate}
    with asking(SampleRequest, reading | own) as request:
        sheet = draw_sheet(request, Source.of(pool, streamed=True))
        if output is not None:
            sheet.to_path(Path(output), exact_cells, _paths_among(pool, after, request.reading.options.labels))
    warn_of(sheet.concerns, request)
    return sheet.rows.cells.to_pandas() if output is None else sheet.design


def save_certificate(certificate: AnyCertificate, path: AnyPath, *, note: str | None = None) -> None:
    """Write a certificate as JSON, which every later release opens.

    Parameters
    ----------
    certificate : Certificate, GroupCertificate, OverallCertificate or TriageCertificate
        A result that certified nothing can be saved too.
    path : path
        The file appears complete or not at all.
    note : str, optional
        Takes the place of the certificate's own.

    Examples
    --------
    >>> import selective
    >>> certificate = selective.certify([0.9] * 200, [True] * 200)
    >>> selective.save_certificate(certificate, "certificate.json")
    >>> selective.load_certificate("certificate.json") == certificate
    True
    """
    require_certificate(certificate)
    if Path(path).suffix.lower() in _DATA_SUFFIXES:
        raise InputError(f"A certificate is JSON, and {path} is named like a table. Choose a name that ends in .json.")
    content = to_json(certificate if note is None else certificate.with_note(note)).encode()
    with replacing(Path(path)) as file:
        file.write(content)


def load_certificate(path: AnyPath) -> AnyCertificate:
    """Open a certificate that this release or an earlier one saved.

    Parameters
    ----------
    path : path
        From `save_certificate`, the command line or the dashboard.

    Returns
    -------
    Certificate, GroupCertificate, OverallCertificate or TriageCertificate

    Raises
    ------
    InputError
        If the file is damaged, or was edited after it was saved.

    Notes
    -----
    A checksum notices edits, and lets the JSON be reformatted. It is no signature: anyone can work it out again.

    Examples
    --------
    >>> import selective
    >>> selective.save_certificate(selective.certify([0.9] * 200, [True] * 200), "certificate.json")
    >>> selective.load_certificate("certificate.json").accepts([0.95, 0.5]).tolist()
    [True, False]
    """
    return read_certificate(Path(path))


@documented
def check_certificate(
    certificate: AnyCertificate,
    path: Data,
    *,
    independent_rows: bool = False,
    any_scale: bool = False,
    audit_rate: float | None = None,
    **reading: Any,
) -> AnyCheck:
    """Test a certificate's thresholds on new labelled rows, at its own targets and δ.

    Parameters
    ----------
    certificate : Certificate, GroupCertificate, OverallCertificate or TriageCertificate
    path : path or DataFrame
        The rows are scored and graded by the certificate's own columns.
    independent_rows : bool, optional
        Says that these rows are a plain random sample, although the certificate's had weights or clusters.
    any_scale : bool, optional
        Use the scores however far they are from the certificate's range.
    audit_rate : float, optional
        For triage: only this random share of the rows called negative was labelled, and all the others.
    **reading
        Columns that were renamed, and anything else in `ReadingOptions`.

    Returns
    -------
    Check, GroupCheck or TriageCheck
        Its `verdict` is "supported", "inconclusive" or "violated".

    Notes
    -----
    Assumes fresh independent rows, and one look. For repeated checks use `monitor`.

    {clopper}

    Examples
    --------
    >>> import pandas as pd, selective
    >>> certificate = selective.certify([0.9] * 200, [True] * 200)
    >>> later = pd.DataFrame({"score": [0.95] * 100, "correct": [1] * 80 + [0] * 20})
    >>> selective.check_certificate(certificate, later).verdict
    'violated'
    """
    own = {"independent_rows": independent_rows, "any_scale": any_scale, "audit_rate": audit_rate}
    with asking(CheckRequest, Reading.of(reading).keywords | own) as request:
        check, dataset = check_saved(request, certificate, path)
    warn_of(dataset.concerns, request)
    return check


def apply_certificate(
    certificate: AnyCertificate,
    path: Data,
    output: AnyPath | None = None,
    *,
    exact_cells: bool = False,
    any_scale: bool = False,
    earlier: Literal["replace", "keep"] | None = None,
    **reading: Any,
) -> Any:
    """Answer or abstain on unlabelled rows.

    Adds the column `accepted` and, where there are predictions, `answer`. A triage certificate adds `decision`.

    Parameters
    ----------
    certificate : Certificate, GroupCertificate, OverallCertificate or TriageCertificate
    path : path or DataFrame
        It needs the columns that give the score. A row with a missing score or an unseen group abstains.
    output : path, optional
        A .csv, .tsv, .parquet or .jsonl file to write. A frame needs none.
    exact_cells : bool, optional
        Put no apostrophe before text that a spreadsheet would run as a formula.
    any_scale : bool, optional
        Answer scores far beyond the confident end of the certificate's range. By default they abstain, and many of
        them are an error.
    earlier : {"replace", "keep"}, optional
        What to do with the decisions of an earlier run, if the rows hold any. By default that is a question.
    **reading
        Columns that were renamed, and the options about the file in `ReadingOptions`.

    Returns
    -------
    Applied or DataFrame
        With `output`, the counts and warnings. Without it, a new frame of the same library.

    Notes
    -----
    Assumes that the rows are like the calibrated ones. `Applied.shifted` notices some shifts, but one that leaves the
    scores alone cannot be seen without labels.

    Examples
    --------
    >>> import pandas as pd, selective
    >>> certificate = selective.certify([0.9] * 200, [True] * 200)
    >>> new = pd.DataFrame({"score": [0.95, 0.97], "prediction": ["cat", "dog"]})
    >>> selective.apply_certificate(certificate, new)
       score prediction  accepted answer
    0   0.95        cat      True    cat
    1   0.97        dog      True    dog
    """
    source = Source.of(path, streamed=True)
    with asking(ApplyRequest, reading | {"any_scale": any_scale, "earlier": earlier}) as request:
        application = Application(request, certificate, source)
        if output is not None:
            result = application.to_path(Path(output), exact_cells, _paths_among(path))
        elif source.is_frame:
            result, _ = application.to_frame(path)
        else:
            raise InputError("Name the output file. Only a DataFrame is answered without one.")
    warn_of(application.concerns, request)
    return result


def hand_over(certified: Certified[Kind], request: Request, report: AnyPath | None, data: Data) -> Kind:
    """Give the warnings, write any report, and return the certificate."""
    warn_of(certified.dataset.concerns, request)
    if report is not None:
        from selective.jobs.report import write_report

        write_report(certified, Path(report), _paths_among(data, request.reading.options.labels))
    return certified.certificate


def _paths_among(*inputs: Data) -> list[Path]:
    each = (item for data in inputs for item in (data if isinstance(data, list | tuple) else [data]))
    return [Path(item) for item in each if isinstance(item, str | PathLike)]
