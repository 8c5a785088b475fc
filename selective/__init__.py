"""Selective prediction with a guarantee. The names listed here are the public ones; every submodule is internal."""

from selective import wording  # noqa: F401  (gives every result its sentence)
from selective.api.certifying import certify, certify_best, check_threshold
from selective.api.curves import Areas, areas, chart, curve, non_monotone_regions
from selective.api.files import (
    apply_certificate,
    certify_file,
    check_certificate,
    load_certificate,
    sample_file,
    save_certificate,
)
from selective.api.groups import certify_groups, describe_groups
from selective.api.keywords import ReadingOptions
from selective.api.monitoring import monitor, monitor_file
from selective.api.planning import coverage_tradeoff, plan_labels
from selective.api.probabilities import from_probabilities
from selective.api.triaging import triage, triage_file
from selective.core.applied import Applied
from selective.core.certificate import Certificate
from selective.core.check import Check
from selective.core.costs import Costs
from selective.core.decisions import IDK
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate, GroupCheck
from selective.core.monitor.alarms import Monitoring
from selective.core.overall import OverallCertificate, OverallCheck
from selective.core.planning import LabelPlan, TradeOff
from selective.core.samples.evidence import Evidence
from selective.core.sheet import SheetDesign
from selective.core.triage.certificate import TriageCertificate
from selective.core.triage.check import TriageCheck
from selective.diagnostics.regions import Region
from selective.version import __version__

__all__ = [
    "IDK",
    "Applied",
    "Areas",
    "Certificate",
    "Check",
    "Costs",
    "Evidence",
    "GroupCertificate",
    "GroupCheck",
    "InputError",
    "LabelPlan",
    "Monitoring",
    "OverallCertificate",
    "OverallCheck",
    "ReadingOptions",
    "Region",
    "SheetDesign",
    "TradeOff",
    "TriageCertificate",
    "TriageCheck",
    "__version__",
    "apply_certificate",
    "areas",
    "certify",
    "certify_best",
    "certify_file",
    "certify_groups",
    "chart",
    "check_certificate",
    "check_threshold",
    "coverage_tradeoff",
    "curve",
    "describe_groups",
    "from_probabilities",
    "load_certificate",
    "monitor",
    "monitor_file",
    "non_monotone_regions",
    "plan_labels",
    "sample_file",
    "save_certificate",
    "triage",
    "triage_file",
]
