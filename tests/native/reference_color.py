"""The colour conversions in plain NumPy, operation for operation, so that bytes can be compared."""

import numpy as np

f32 = np.float32


def levels(*channels):
    return np.clip(np.stack(channels, axis=-1), 0, 255).astype(np.uint8)


def rounded(value, bits):
    return (value + (1 << bits - 1)) >> bits


def yuv_to_rgb(y, u, v, color_range, matrix):
    """Takes 64ths of a level."""
    red, blue = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722)}[matrix]
    green = 1 - red - blue
    black, luma, chroma = (16, 255 / 219, 255 / 224) if color_range == "limited" else (0, 1, 1)
    v_red, u_blue = 2 * (1 - red) * chroma, 2 * (1 - blue) * chroma
    y = np.maximum(y - 64 * black, 0) * round(luma * 8192)
    factors = [(0, v_red), (-u_blue * blue / green, -v_red * red / green), (u_blue, 0)]
    sums = [y + (u - 8192) * round(a * 8192) + (v - 8192) * round(b * 8192) for a, b in factors]
    return levels(*(rounded(total, 19) for total in sums))


def hsv(r, g, b):
    value = np.maximum(np.maximum(r, g), b)
    spread = value - np.minimum(np.minimum(r, g), b)
    sixths = np.select([value == r, value == g], [g - b, b - r + 2 * spread], r - g + 4 * spread)
    saturation = rounded(spread * np.rint(255 * 4096 / np.maximum(value, 1)).astype(int), 12)
    hue = rounded(sixths * np.rint(30 * 4096 / np.maximum(spread, 1)).astype(int), 12)
    return levels(hue % 180, saturation, value)


def polynomial(x, *coefficients):
    return np.polyval(f32(coefficients[::-1]), x)


def linear(level):
    x = level.astype(f32)
    curve = polynomial(x, 1.070124e-3, 1.101662e-4, 8.62918e-6, 3.17413e-8, -2.769207e-11)
    return np.where(level <= 10, x * f32(1 / (255 * 12.92)), curve)


def luv(r, g, b):
    r, g, b = linear(r), linear(g), linear(b)
    x = r * f32(0.412453) + g * f32(0.357580) + b * f32(0.180423)
    y = r * f32(0.212671) + g * f32(0.715160) + b * f32(0.072169)
    inverse = f32(1) / (r * f32(3.660520) + g * f32(11.442559) + b * f32(4.113639) + f32(1e-9))
    curve = polynomial(np.sqrt(y), -8.405651, 191.8492, -188.9468, 162.9062, -57.50992)
    lightness = np.where(y < f32(0.008856), y * f32(903.3), curve)

    def chroma(tristimulus, factor, white, lowest, extent):
        scale = 13 * 255 / extent
        offset = tristimulus * inverse * f32(factor * scale) - f32(white * scale)
        return lightness * offset + f32(0.5 - lowest * 255 / extent)

    u, v = chroma(x, 4, 0.19793943, -134, 354), chroma(y, 9, 0.46831096, -140, 262)
    return levels(lightness * f32(2.55) + f32(0.5), u, v)


def convert(rgb, color):
    r, g, b = np.moveaxis(rgb.astype(np.int64), -1, 0)
    y = rounded(4899 * r + 9617 * g + 1868 * b, 14)

    def difference(channel, factor):
        return rounded((channel - y) * factor, 14) + 128

    return {
        "rgb": lambda: levels(r, g, b),
        "bgr": lambda: levels(b, g, r),
        "gray": lambda: rounded(9798 * r + 19235 * g + 3735 * b, 15).astype(np.uint8),
        "ycrcb": lambda: levels(y, difference(r, 11682), difference(b, 9241)),
        "yuv": lambda: levels(y, difference(b, 8061), difference(r, 14369)),
        "hsv": lambda: hsv(r, g, b),
        "luv": lambda: luv(r, g, b),
    }[color]()
