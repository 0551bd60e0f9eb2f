"""The `augment` section of a config."""

from pydantic import Field, PositiveFloat

from tf_textdet.utils.config_section import ConfigSection


class AugmentationSection(ConfigSection):
    """How training images are cropped from the source images and distorted."""

    size: int = Field(
        320, ge=64, le=2048, multiple_of=32, description="Side of a training image, in pixels."
    )
    tiles: int = Field(
        1,
        ge=1,
        le=8,
        description="Crops along each side of a training image. Above 1, the image is a mosaic "
        "of unequal cells, and a cell with more than four words has a lower loss weight.",
    )
    scale: tuple[PositiveFloat, PositiveFloat] = Field(
        (0.5, 1.6), description="Range of the random scale factor, relative to the detection scale."
    )
    aspect: float = Field(1.25, ge=1, description="Maximum change of the aspect ratio.")
    shear: float = Field(0, ge=0, le=1, description="Maximum shear along each axis.")
    rotation: float = Field(10, ge=0, le=180, description="Maximum rotation, in degrees.")
    any_rotation: float = Field(
        0.12, ge=0, le=1, description="Probability that the maximum rotation is 180 degrees."
    )
    quarter_turn: float = Field(
        0, ge=0, le=1, description="Probability of a further rotation by 90, 180 or 270 degrees."
    )
    mirror: float = Field(0, ge=0, le=1, description="Probability of a horizontal flip.")
    bend: float = Field(
        0,
        ge=0,
        le=1,
        description="Probability of a warp along a circular arc, which curves straight words.",
    )
    near_word: float = Field(
        0.8, ge=0, le=1, description="Probability that a crop is centered near a random word."
    )
    word_height: tuple[PositiveFloat, PositiveFloat] = Field(
        (9, 130),
        description="Range, in pixels, of the height of the word that a crop is centered near.",
    )
    min_height: float = Field(
        5, ge=0, description="Words below this height in a crop, in pixels, become ignore regions."
    )
    colour: float = Field(0.8, ge=0, le=1, description="Probability of color jitter.")
    shade: float = Field(0, ge=0, le=1, description="Probability of uneven illumination.")
    degrade: float = Field(
        0.25, ge=0, le=1, description="Probability of blur, noise or JPEG compression."
    )
