"""Open a page of a site that is being served."""


def visitor(site, new_page):
    """Return a function that opens a path, having run `script` first."""

    def visit(path, *, script=None, **options):
        page = new_page(**options)
        page.set_default_timeout(15_000)
        if script:
            page.add_init_script(script)
        page.goto(site + path)
        return page

    return visit
