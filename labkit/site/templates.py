"""Keep the theme's compiled templates, which cost more to compile than a page does to build."""

from jinja2 import BytecodeCache, FileSystemBytecodeCache


def template_cache() -> BytecodeCache | None:
    """Jinja checks each entry against its source, and keeps them in a private folder."""
    try:
        return FileSystemBytecodeCache(pattern="labkit-%s.cache")
    except (OSError, RuntimeError):
        return None
