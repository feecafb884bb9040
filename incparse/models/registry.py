"""The one list of the kinds of model. To add a kind, give it a folder here and a line below."""

from pkgutil import resolve_name

from incparse.models.kind import Kind

KINDS = {
    "default": "incparse.models.generative.kind:DEFAULT",
    "large": "incparse.models.generative.kind:LARGE",
    "paper": "incparse.models.paper.kind:PAPER",
    "pcfg": "incparse.models.pcfg.kind:PCFG",
    "teacher": "incparse.models.spans.kind:TEACHER",
}


def kind_named(name: str) -> Kind:
    kind: Kind = resolve_name(KINDS[name])
    return kind
