"""labkit's files on the site: its styles and scripts, plotly.js and the widgets' data."""

import importlib.util
import re
import shutil
from pathlib import Path

from labkit.display import PAYLOAD
from labkit.engine.model import digest

FOLDER = "assets/labkit"
STYLES = f"{FOLDER}/labkit.css"
SCRIPT = f"{FOLDER}/labkit.js"
_SOURCE = Path(__file__).parent.parent / "assets"


def publish(site: Path) -> None:
    target = site / FOLDER
    target.mkdir(parents=True, exist_ok=True)
    sheets = sorted((_SOURCE / "css").glob("*.css"))
    (site / STYLES).write_bytes(b"\n".join(sheet.read_bytes() for sheet in sheets))
    plotly = importlib.util.find_spec("plotly")  # Found but not imported, which is slow.
    assert plotly
    bundle = Path(str(plotly.origin)).parent / "package_data" / "plotly.min.js"
    for script in (bundle, *(_SOURCE / "js").glob("*.js")):
        shutil.copyfile(script, target / script.name)


def move_data_to_files(html: str, site: Path, base_url: str) -> str:
    """Replace inline widget data with a link to a file that is named by its content."""

    def move(found: re.Match[str]) -> str:
        data = found[1].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").encode()
        name = f"{FOLDER}/data/{digest(data)[:16]}.json"
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(data)
        return f'<lk-data hidden src="{base_url}/{name}"></lk-data>'

    return PAYLOAD.sub(move, html)
