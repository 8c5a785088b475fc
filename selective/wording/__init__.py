"""The sentences and number formats that the dashboard, the command line and the report share. Plain text."""

# Loading these tells each kind of result how to show itself.
from selective.wording import applied, certificates, checks, monitor, overall, plans, triage

__all__ = ["applied", "certificates", "checks", "monitor", "overall", "plans", "triage"]
