"""The methods by name."""

from selective.core.errors import InputError
from selective.core.methods.base import Method
from selective.core.methods.sgr import SGR
from selective.core.methods.uniform import SCAN, UNIFORM
from selective.core.methods.walk import WALK
from selective.core.samples.units import Sample

METHODS: dict[str, Method] = {method.name: method for method in (SGR, SCAN, UNIFORM, WALK)}
DEFAULT_METHOD = SGR.name


def method_named(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {name!r}.")
    return METHODS[name]


def methods_for(sample: Sample) -> list[Method]:
    """The methods that hold for this sample, its default first."""
    return [method for method in METHODS.values() if sample.evidence is None or method.takes_evidence]


def method_for(sample: Sample, name: str | None) -> Method:
    """The method asked for, or the sample's default."""
    usable = methods_for(sample)
    method = usable[0] if name is None else method_named(name)
    if sample.evidence and method not in usable:
        raise InputError(
            f"{method.name} holds only for independent, unweighted rows that are each right or wrong by a true label. "
            f"With {' and '.join(sample.evidence.kinds)}, use the method {usable[0].name}, or name no method."
        )
    return method
