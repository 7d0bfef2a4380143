"""Simulated worlds, each with a known truth."""

from labkit.data.laboratory import assays
from labkit.data.samples import two_classes
from labkit.data.university import students
from labkit.data.wards import hospital
from labkit.data.world import World

__all__ = ["World", "assays", "hospital", "students", "two_classes"]
