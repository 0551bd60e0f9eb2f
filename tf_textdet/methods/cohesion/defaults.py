"""The defaults of the config keys that the target and decode functions also take.

A checkpoint whose config lacks a key uses the value here, so changing one changes stored models.
This module is separate from `config` because detection must not import Pydantic.
"""

BETA = 0.4
ALPHA = 30
SHORTEN = 0.4
SELF_ADJUST = False
GAP_WEIGHT = 2.5
SKELETON_THRESHOLD = 0.5
DIRECTION_THRESHOLD = 0.35

MOBILE_STRIDE = 2
"""Input pixels per map pixel with the default decoder."""
