"""The settings that every built-in system has, and the class that each `network` stands for."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Annotated, Any, get_type_hints

from reinflect.systems.neural import require_torch
from reinflect.validation import OneOf, checked_value, checked_values

# Imported when first needed, since most need torch. A stored model can name nothing but these.
_CLASSES = {
    "copy": "copy.Copy",
    "rules": "rules.Rules",
    "transformer": "neural.networks.transformer.Transformer",
    "exemplar": "neural.networks.exemplar.network.Exemplar",
    "lstm": "neural.networks.recurrent.AttentionalLSTM",
    "lstm-edits": "neural.networks.recurrent.EditLSTM",
}
NetworkName = Annotated[str, OneOf(_CLASSES)]

Effort = Annotated[str, OneOf(["quick", "normal", "thorough"])]

SHAPE = "shape"  # marks a setting that a fine-tuned model must share with its parent


@dataclass(frozen=True)
class Settings:
    """Each network adds its own. docs/systems.md explains them all."""

    network: NetworkName
    segments: Annotated[bool, SHAPE] = False
    split_syllables: Annotated[bool, SHAPE] = False
    split_kana: Annotated[bool, SHAPE] = False

    def shape(self) -> dict[str, Any]:
        hints = get_type_hints(type(self), include_extras=True)
        marked = [name for name, hint in hints.items() if SHAPE in getattr(hint, "__metadata__", ())]
        return {name: value for name, value in values_of(self).items() if name in marked}


def is_neural(network: str) -> bool:
    return _CLASSES[checked_value("network", network, NetworkName)].startswith("neural.")


def class_of(network: str) -> Any:
    """A `BuiltIn` system or a `Network`. Either has a `settings_type`."""
    if is_neural(network):
        require_torch()
    module, _, name = _CLASSES[network].rpartition(".")
    return getattr(import_module(f"reinflect.systems.{module}"), name)


def options_of(network: str) -> list[str]:
    """The names of the settings that a network uses."""
    return [each.name for each in dataclasses.fields(class_of(network).settings_type) if each.init]


def usable(network: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that a network uses."""
    options = options_of(network)
    return {name: value for name, value in values.items() if name in options} | {"network": network}


def make_settings(values: Mapping[str, Any]) -> Any:
    """The settings of the network that `values` name. They must also agree with each other."""
    kind = class_of(values["network"]).settings_type
    return kind(**checked_values(kind, values))


def values_of(settings: Settings) -> dict[str, Any]:
    return usable(settings.network, dataclasses.asdict(settings))
