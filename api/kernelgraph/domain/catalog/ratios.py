"""Formats ratios, and recognises one that looks like a slip of units."""

from decimal import Decimal

# Nearer to a thousand than to a hundred, on a logarithmic scale.
UNIT_SLIP_FACTOR = 316
UNIT_SLIP_HINT = "Check the unit: a slip between ns, µs and ms is a factor of 1,000."

# Beyond these, a quotient of floats holds only rounding error.
_MOST_DIGITS = 14
_LARGEST_EXPONENT = 12


def ratio_text(ratio: float, tolerance: float = 0.0) -> str:
    """As in 1.25×, 0.001× or 1,000×, with more digits where fewer would read as 1 or as 1 ± tolerance."""
    exact = Decimal(f"{ratio:.{_MOST_DIGITS}g}")
    if not exact.is_finite() or abs(exact.adjusted()) > _LARGEST_EXPONENT:
        return f"{ratio:.2e}×"
    bounds = [1 + side * Decimal(str(tolerance)) for side in (-1, 0, 1)]
    for decimals in range(_fewest_decimals(exact), _MOST_DIGITS - exact.adjusted()):
        shown = round(exact, decimals)
        if all(shown.compare(bound) == exact.compare(bound) for bound in bounds):
            break
    return f"{shown.normalize() if ratio < 0.1 else shown:,f}×"


def _fewest_decimals(ratio: Decimal) -> int:
    """Enough for three significant digits, and a third decimal near 1 to keep close results apart."""
    if ratio >= 100:
        return 0
    return 3 if 1 <= ratio < Decimal("1.1") else max(2, 2 - ratio.adjusted())


def suggests_unit_slip(ratio: float) -> bool:
    return not 1 / UNIT_SLIP_FACTOR < ratio < UNIT_SLIP_FACTOR
