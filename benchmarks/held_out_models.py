"""Measures whole sites fairly: the command line, with a model that saw no page of the site in hand.

python -m benchmarks.held_out_models train DATA FOLDER    writes FOLDER/NAME.json for each labelled site
python -m benchmarks.held_out_models run MODEL ARGS...    runs `crawler-factory ARGS...` with that model
"""

import sys
from pathlib import Path


def train_each(data: Path, folder: Path) -> None:
    from benchmarks.labelled_pages import read_examples
    from benchmarks.train_structure import save, train

    examples = list(read_examples(data))
    folder.mkdir(parents=True, exist_ok=True)
    for site in sorted({example.site for example in examples if example.source == "sites"}):
        save(train([example for example in examples if example.site != site]), folder / f"{site}.json")


def run_with(model_file: Path, arguments: list[str]) -> None:
    from crawler_factory.classify import model
    from crawler_factory.interfaces.cli.main import main

    model.MODEL_FILE, sys.argv[1:] = model_file, arguments
    main()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["train", data, folder]:
            train_each(Path(data), Path(folder))
        case ["run", model_file, *arguments]:
            run_with(Path(model_file), arguments)
        case _:
            sys.exit(__doc__)
