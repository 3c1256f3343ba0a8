"""Names for the kinds of array that pass between stages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs do not carry element types through, so the names document and do not enforce.
Image: TypeAlias = NDArray[Any]
"""uint8: (height, width) grey, (height, width, 3) BGR, or a stack of either."""

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
