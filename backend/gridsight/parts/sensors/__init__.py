"""Sensors: what the agent is told of its cell."""

from typing import Annotated

from gridsight.parts.sensors.exact import Exact, SensorSettings
from gridsight.parts.sensors.position_noise import PositionNoise
from gridsight.schema import Kinds, Shown

__all__ = ["AnySensor", "Exact", "SensorSettings"]

AnySensor = Annotated[
    SensorSettings, Kinds(Exact, PositionNoise), Shown("Sensor", "What the agent is told of where it is.")
]
