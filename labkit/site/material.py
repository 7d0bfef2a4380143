"""Changes to the pages that Material writes."""

_FIRST_SCRIPT = "<script>__md_scope="
#: Where a browser blocks storage, Material's scripts throw, and its dark mode is lost.
_STORAGE_IN_MEMORY = """<script>
for (const name of ["localStorage", "sessionStorage"]) {
  try { window[name].length } catch {
    const kept = new Map();
    const getItem = (key) => kept.get(key) ?? null;
    const value = { getItem, setItem: kept.set.bind(kept), removeItem: kept.delete.bind(kept) };
    Object.defineProperty(window, name, { value });
  }
}
</script>"""


def mend_material(page: str) -> str:
    # Without its component, the repository's link is only a link, and asks its host nothing.
    page = page.replace('class="md-source" data-md-component="source"', 'class="md-source"')
    return page.replace(_FIRST_SCRIPT, _STORAGE_IN_MEMORY + _FIRST_SCRIPT, 1)
