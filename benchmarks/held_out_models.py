"""Runs the command line with another site model, so that a site is scored by one that never saw it.

python -m benchmarks.train_site_model DATA WORK --folds FOLDER    writes FOLDER/NAME.json for each site
python -m benchmarks.held_out_models FOLDER/NAME.json ARGS...     runs `crawler-factory ARGS...` with it
"""

import sys
from pathlib import Path

from crawler_factory.classify import site_model
from crawler_factory.interfaces.cli.main import main

if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    site_model.MODEL_FILE = Path(sys.argv.pop(1))
    main()
