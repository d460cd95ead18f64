"""Keeps images between frames, within a budget of pixels."""

import random
import threading
from collections.abc import Callable, Hashable

from PIL import Image


class ImageCache:
    """A cache that holds any number of images, up to a total of pixels. Threads may share it.

    When it is full, it drops images at random. Every frame asks for the same images in the same order, so
    dropping the least recently used would drop each one just before it is needed.
    """

    def __init__(self, max_pixels: int) -> None:
        self._pixels_left = max_pixels
        self._images: dict[Hashable, Image.Image] = {}
        self._chooser = random.Random(0)
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Image.Image]) -> Image.Image:
        """Return the image for a key, and make it first if the cache lacks it."""
        with self._lock:
            if key in self._images:
                return self._images[key]
            image = make()
            self._pixels_left -= _room_for(image)
            while self._pixels_left < 0 and self._images:
                dropped = self._images.pop(self._chooser.choice(list(self._images)))
                self._pixels_left += _room_for(dropped)
            self._images[key] = image
            return image


def _room_for(image: Image.Image) -> int:
    """Return the pixels that an image counts as. A tiny one counts as more, which bounds the number of keys."""
    return max(image.width * image.height, 128 * 128)
