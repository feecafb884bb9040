"""The settings that `train --set` can change, and the values that they can take."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from incparse.errors import InputError

Settings = dict[str, Any]


@dataclass(frozen=True)
class SettingRules:
    """A setting has the type of its default. A number is above 0, unless `ranges` lists it."""

    defaults: Settings
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # both ends allowed
    # For a setting, the values of other settings under which it has no effect.
    unused_when: Mapping[str, Settings] = field(default_factory=dict)

    def __or__(self, other: Self) -> "SettingRules":
        return SettingRules(
            self.defaults | other.defaults,
            {**self.ranges, **other.ranges},
            {**self.unused_when, **other.unused_when},
        )

    def check(self, changes: Settings) -> None:
        """Refuse a change that is unknown, is impossible, or would have no effect."""
        for name, value in changes.items():
            if name not in self.defaults:
                known = ", ".join(self.defaults)
                raise InputError(f"This kind has no setting {name}. It has {known}.")
            self._check_value(name, value)
            for other, off in self.unused_when.get(name, {}).items():
                if (self.defaults | changes)[other] == off:
                    raise InputError(f"The setting {name} has no effect when {other} is {off}.")

    def _check_value(self, name: str, value: Any) -> None:
        default = self.defaults[name]
        types = (int, float) if isinstance(default, float) else (type(default),)
        if type(value) not in types or (isinstance(value, float) and not math.isfinite(value)):
            raise InputError(f"The setting {name} takes a value like {default!r}, not {value!r}.")
        if name in self.ranges:
            least, most = self.ranges[name]
            if not least <= value <= most:
                allowed = f"at least {least}" if most == math.inf else f"from {least} to {most}"
                raise InputError(f"The setting {name} must be {allowed}, not {value}.")
        elif type(value) in (int, float) and value <= 0:
            raise InputError(f"The setting {name} must be above 0, not {value}.")
