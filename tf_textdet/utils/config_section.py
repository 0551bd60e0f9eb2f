"""The base class of all config sections."""

from pydantic import BaseModel, ConfigDict


class ConfigSection(BaseModel):
    """An immutable section of a config. Unknown keys and non-finite numbers are rejected."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
