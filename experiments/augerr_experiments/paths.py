"""Where the config, the tables and the reference data lie, in a checkout or once installed."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "conf").is_dir()
CHECKOUT = PACKAGE.parent.parent

CONF = PACKAGE / "conf" if INSTALLED else CHECKOUT / "conf"
DATA = PACKAGE / "data" if INSTALLED else CHECKOUT / "data"
REFERENCE = PACKAGE / "reference" if INSTALLED else CHECKOUT / "results" / "reference"
RUNS = Path("results") / "runs"
