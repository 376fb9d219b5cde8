"""Changing settings from the page, where picking another kind keeps what still applies."""

from contextlib import suppress
from typing import Any

from gridsight.agents import ALGORITHM_KINDS
from gridsight.engine.config import Config
from gridsight.engine.paths import Changes, changed, find
from gridsight.errors import InputError, unknown
from gridsight.schema import Kinds, Settings

NONE = "none"
"""What a select sends to switch an optional part off."""


def with_settings(config: Config, changes: Changes) -> Config:
    switches = {
        path: value for path, value in changes.items() if path.endswith((".kind", ".algorithm", ".replay.order"))
    }
    for path, name in switches.items():
        config = with_defaults_followed(config, switched(config, path, name), [path])
    rest = {path: value for path, value in changes.items() if path not in switches}
    return with_defaults_followed(config, changed(config, rest), list(rest))


def with_defaults_followed(before: Config, after: Config, paths: list[str]) -> Config:
    """Where changing `paths` has moved a default, as features move α's, the setting goes with it.

    One that the user chose stays, unless it was chosen for another kind.
    """
    changes: Changes = {}
    for index, (old, new) in enumerate(zip(before.agents, after.agents, strict=False)):
        within = [path for path in paths if path.startswith(f"agents.{index}.")]
        new_kind = any(path.endswith(".kind") for path in within)
        for key, name in new.names().items() if within and type(old) is type(new) else ():
            value, old_default, default = getattr(new, name), old.default_of(name), new.default_of(name)
            if default != old_default and value == getattr(old, name) and (new_kind or value == old_default):
                changes[f"agents.{index}.{key}"] = default
    return changed(after, changes) if changes else after


def switched(config: Config, path: str, name: Any) -> Config:
    """With the part whose `kind` or `algorithm` is at `path` replaced by the one called `name`.

    Settings that the user has moved from their defaults go along, each as long as the result can run.
    """
    where = path.rpartition(".")[0]
    kinds, part = _kinds_at(config, where), find(config, where)
    if not isinstance(name, str) or name not in kinds.by_name:
        if name == NONE:
            return changed(config, {where: None})
        raise InputError(unknown(kinds.key, name, kinds.by_name), path)
    if type(part) is kinds.by_name[name]:
        return config
    settings: dict[str, Any] = {kinds.key: name}
    carried = {key: value for key, value in _chosen(part).items() if key in kinds.by_name[name].names()} | settings
    # All at once comes first, since one may be what lets it run, as features do for LSPI on a large map.
    with suppress(InputError):
        return changed(config, {where: carried})
    result = changed(config, {where: settings})
    for key, value in carried.items():
        with suppress(InputError):
            result = changed(config, {where: {**settings, key: value}})
            settings[key] = value
    return result


def _kinds_at(config: Config, path: str) -> Kinds:
    above, _, key = path.rpartition(".")
    if above == "agents":
        return ALGORITHM_KINDS
    owner = find(config, above)
    kinds = owner.note(owner.names()[key], Kinds) if isinstance(owner, Settings) and key in owner.names() else None
    if kinds is None:
        raise InputError("has no kinds to choose from", path)
    return kinds


def _chosen(part: Settings | None) -> dict[str, Any]:
    if part is None:
        return {}
    return {
        key: getattr(part, name) for key, name in part.names().items() if getattr(part, name) != part.default_of(name)
    }
