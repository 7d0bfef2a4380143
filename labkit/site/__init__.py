"""Lessons in, pages out: the Markdown extension, the MkDocs plugin and notebooks."""
