"""Show certified coverage against epsilon, and estimate how many labels a coverage needs."""

import argparse
from dataclasses import asdict, dataclass

from selective.cli import arguments
from selective.cli.output import NOT_MET, OK, note_reading, say, say_json, say_summary, show_progress, table
from selective.core.planning import DEFAULT_CHANCE, plan_rows, tradeoff_of
from selective.core.results import summarize
from selective.inputs.dataset import open_dataset
from selective.jobs.request import TargetRequest
from selective.wording import numbers
from selective.wording.certificates import CHOOSING_AFTERWARDS


@dataclass(frozen=True, kw_only=True)
class PlanRequest(TargetRequest):
    coverage: float | None = None
    chance: float = DEFAULT_CHANCE


REQUEST = PlanRequest


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--coverage", type=float, metavar="C", help="the share of rows to answer, such as 0.6")
    parser.add_argument("--chance", type=float, metavar="P", help="of success, at least (0.8)")
    arguments.add_targets(parser)
    arguments.add_file(parser)


def run(options: argparse.Namespace) -> int:
    request = options.request
    dataset = open_dataset(options.file, request.reading, show_progress)
    note_reading(dataset, request)
    plan = None
    if request.coverage is not None:
        epsilon, delta, method = request.settings
        plan = plan_rows(dataset, request.coverage, epsilon, delta, method, request.chance)
    points = tradeoff_of(dataset, request.delta, request.method)
    if options.json:
        say_json({"tradeoff": [asdict(point) for point in points], "plan": asdict(plan) if plan else None})
    else:
        rows = [{"ε": f"{point.epsilon:g}", "Coverage": numbers.percent(point.coverage)} for point in points]
        say("Certified coverage on these rows:", *table(rows), CHOOSING_AFTERWARDS)
        if plan:
            say("")
            say_summary(summarize(plan))
    return NOT_MET if plan and plan.rows_needed is None else OK
