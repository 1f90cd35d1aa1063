"""The colours of every chart and page."""

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#333333", "#999999")
INK, SOFT_INK, GRID, GREY, WHITE = "#1b2430", "#5d6978", "#e1e6ec", "#cccccc", "#ffffff"
_LIGHTEST, _DARKEST = (247, 250, 253), (16, 78, 139)


def heat(depth: float) -> tuple[str, str]:
    """The background of a heat map's cell, for a depth from 0 to 1, and the ink that reads best on it."""
    channels = (
        round(light + depth * (dark - light)) for light, dark in zip(_LIGHTEST, _DARKEST, strict=True)
    )
    return "#" + bytes(channels).hex(), WHITE if depth > 0.74 else "#000000"
