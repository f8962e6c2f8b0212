"""Tuning glibc's allocator for a process that handles shards."""

import platform
lazy import ctypes

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
KEPT_BYTES, LARGEST_HEAP_BLOCK = 256 << 20, 32 << 20


def keep_freed_memory() -> None:
    """Each shard needs what the last one freed, and memory that went back to the system is slow to regain."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)
        libc.mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK)
