"""The defaults of the config keys that the target, loss and decode functions also take.

A checkpoint whose config lacks a key uses the value here, so changing one changes stored models.
This module is separate from `config` because detection must not import Pydantic.
"""

from typing import Final

NETWORK: Final = "mobile"
VERTEX_COUNT: Final = 16
SAMPLING: Final = "sidelines"
BALANCE = True
CYCLIC = True
MAX_POSITIVES = 256
SUPPRESS_IOU = 0.3
SUPPRESS_INSIDE = 0.6
