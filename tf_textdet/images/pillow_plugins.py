"""Opening encoded images with Pillow's plugins, under this package's pixel limit.

Pillow warns above 89 megapixels and raises above 179. Its only setting, `Image.MAX_IMAGE_PIXELS`,
is global and belongs to the calling program, whose other threads may rely on it. So this module
bypasses `Image.open`, and uses private subclasses of the plugins that apply `MAX_PIXELS` instead.
"""

import importlib
import inspect
import io
from collections.abc import Callable, Iterator
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

from PIL import Image, UnidentifiedImageError

from tf_textdet.images.limits import check_pixel_limit
from tf_textdet.utils.imports import import_optional

# The format X is implemented by the class XImageFile in the module PIL.XImagePlugin.
_PLUGIN_NAMES = ("Jpeg", "Png", "WebP", "Tiff", "Bmp", "Gif", "Ppm", "Avif")
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_SIGNATURE_LENGTH = 16
_PILLOW_CHECK_NAME = "_decompression_bomb_check"


def _check_size(size_wh: tuple[int, int], **_options: object) -> None:
    check_pixel_limit(*size_wh)


def _replace_size_check(method: Callable[..., Any]) -> FunctionType:
    """Copy a Pillow method, with globals in which Pillow's size check is `_check_size`."""
    replacement = {_PILLOW_CHECK_NAME: _check_size}
    method_globals = method.__globals__ | replacement
    if method_globals.get("Image") is Image:
        method_globals["Image"] = SimpleNamespace(**vars(Image) | replacement)
    copy = FunctionType(
        method.__code__, method_globals, None, method.__defaults__, method.__closure__
    )
    copy.__kwdefaults__ = method.__kwdefaults__
    return copy


@cache
def _subclass_with_pixel_limit(plugin_class: type) -> type:
    """Override the methods that check a size: the TIFF, GIF, PNG and WebP decoders call them."""
    overrides = {
        name: _replace_size_check(method)
        for name, method in inspect.getmembers_static(plugin_class, inspect.isfunction)
        if _PILLOW_CHECK_NAME in method.__code__.co_names
    }
    return type(plugin_class.__name__, (plugin_class,), overrides)


def _iterate_matching_plugins(signature: bytes) -> Iterator[type]:
    """Yield the plugin classes that accept a file's first bytes, importing each on demand."""
    if signature[4:8] == b"ftyp" and signature[8:12] in _HEIF_BRANDS:
        yield import_optional("pillow_heif", "formats").HeifImageFile
    for name in _PLUGIN_NAMES:
        module = importlib.import_module(f"PIL.{name}ImagePlugin")
        _, accepts_signature = Image.OPEN[name.upper()]
        # A plugin returns a message in place of True if Pillow was built without its codec.
        if accepts_signature and accepts_signature(signature) is True:
            yield getattr(module, f"{name}ImageFile")


def open_pillow_image(data: bytes) -> Image.Image:
    """Parse the header of an encoded image. Pillow decodes the pixels on first access.

    Raises:
        UnidentifiedImageError: If `data` is not in a supported format.
        TextdetError: If the image is over the pixel limit, or needs a package that is missing.
    """
    for plugin_class in _iterate_matching_plugins(data[:_SIGNATURE_LENGTH]):
        try:
            image = _subclass_with_pixel_limit(plugin_class)(io.BytesIO(data))
        except SyntaxError:  # A plugin rejects a file of another format with this exception.
            continue
        check_pixel_limit(*image.size)
        return image
    raise UnidentifiedImageError
