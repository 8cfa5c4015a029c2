#!/usr/bin/env python3
"""Draws the blur's picture and works out the examples' expected results with NumPy, without OpenCL."""
import struct
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent


def save_png(path: Path, pixels: np.ndarray) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = pixels.astype(np.uint8)
    above = np.concatenate([np.zeros_like(rows[:1]), rows[:-1]])
    filtered = b"".join(b"\2" + row.tobytes() for row in rows - above)
    header = struct.pack(">IIBBBBB", rows.shape[1], rows.shape[0], 8, 2 if rows.ndim == 3 else 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(filtered, 9), b"IEND"]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


def sunset() -> np.ndarray:
    y, x = np.mgrid[0:256, 0:384]
    height = (y / 170).clip(0, 1)[..., None]
    picture = (1 - height) * np.array([38, 44, 110]) + height * np.array([250, 140, 90])
    picture[(random_values(7, y.size).reshape(y.shape) > 0.998) & (y < 80)] = 255
    picture[(np.hypot(x - 240, y - 115) < 62) & ((y < 110) | (y % 10 > 2))] = (255, 222, 110)
    for base, period, color in [(150, 75, (112, 58, 110)), (175, 47, (62, 40, 92))]:
        picture[y > base - np.abs((x + base) % (2 * period) - period) * 0.55 + 15] = color
    picture[y > 195] = (22, 24, 56)
    grid = (y % 12 == 4) | (np.abs((x - 192) / (y - 150.5) % 0.6 - 0.3) < 0.02)
    picture[(y > 195) & grid] = (70, 200, 220)
    return picture.round()


def box_blur(picture: np.ndarray, radius: int) -> np.ndarray:
    padded = np.pad(picture, ((radius, radius), (radius, radius), (0, 0)), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * radius + 1,) * 2, axis=(0, 1))
    return windows.mean(axis=(3, 4)).round()


def mandelbrot() -> np.ndarray:
    row, column = np.mgrid[0:384, 0:512].astype(np.float32) * np.float32(0.005859375)
    cx, cy = column - np.float32(2.125), row - np.float32(1.125)
    x, y, escape = np.zeros_like(cx), np.zeros_like(cx), np.zeros(cx.shape)
    for _ in range(48):
        inside = x * x + y * y <= 4
        x, y = np.where(inside, x * x - y * y + cx, x), np.where(inside, 2 * x * y + cy, y)
        escape += inside
    return escape


def random_values(seed: int, count: int) -> np.ndarray:
    """The lab's random(SEED)."""
    bits = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return ((bits ^ bits >> np.uint64(31)) >> np.uint64(40)) / 2.0**24


def main() -> None:
    save_png(HERE / "2-blur/picture.png", sunset())
    save_png(HERE / "2-blur/expected.png", box_blur(sunset(), 4))
    save_png(HERE / "3-mandelbrot/expected.png", mandelbrot())
    a, b = (random_values(seed, 128 * 128).reshape(128, 128) for seed in (1, 2))
    np.save(HERE / "5-matrix-product/expected.npy", (a @ b).astype(np.float32))


if __name__ == "__main__":
    main()
