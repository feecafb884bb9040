"""An incremental parser of English. Start with `incparse.load()`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from incparse.errors import InputError
    from incparse.models.constraints import Constraint
    from incparse.parser import Parser, load
    from incparse.search.timeline import Timeline
    from incparse.text.sentences import split

__version__ = "0.2.0.dev0"
__all__ = ["Constraint", "InputError", "Parser", "Timeline", "load", "split"]

_MODULES = {  # imported on first use, so that `import incparse` loads nothing heavy
    "Constraint": "models.constraints",
    "InputError": "errors",
    "Parser": "parser",
    "Timeline": "search.timeline",
    "load": "parser",
    "split": "text.sentences",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'incparse' has no attribute {name!r}")
    return getattr(import_module(f"incparse.{_MODULES[name]}"), name)
