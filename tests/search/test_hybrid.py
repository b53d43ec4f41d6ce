import json

import numpy as np
from safetensors.numpy import save_file

from tests.shop import shop

SAME = [["campfire", "lagerfeuer", "smoked"], ["honeybush", "honigbusch"]]


def write_model(folder):
    """It has no layers, and knows that a few words mean the same."""
    words = ["[UNK]", *(word for same in SAME for word in same)]
    vectors = np.zeros((len(words), 8), np.float32)
    for place, same in enumerate(SAME):
        vectors[[words.index(word) for word in same], 2 * place : 2 * place + 2] = [1, -1]
    folder.mkdir()
    (folder / "config.json").write_text(
        json.dumps({"model_type": "bert", "hidden_size": 8, "num_hidden_layers": 0, "layer_norm_eps": 1e-9})
    )
    model = {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 50,
        "vocab": {word: n for n, word in enumerate(words)},
    }
    parts = {
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": model,
    }
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "added_tokens": [], **parts}))
    weights = {
        "word_embeddings.weight": vectors,
        "position_embeddings.weight": np.zeros((128, 8), np.float32),
        "token_type_embeddings.weight": np.zeros((1, 8), np.float32),
        "LayerNorm.weight": np.ones(8, np.float32),
        "LayerNorm.bias": np.zeros(8, np.float32),
    }
    save_file({f"embeddings.{name}": value for name, value in weights.items()}, folder / "model.safetensors")


def test_a_query_that_shares_no_word_finds_its_page_and_an_exact_one_stays_first(cli, serve):
    site = serve(shop())
    session = cli.discover(site)["session"]
    cli("crawl", session)
    assert "EMBEDDING_MODEL" in cli("search", session, "tea", "--hybrid", exits=2).stderr
    write_model(cli.folder / "model")
    cli.env["CRAWLER_FACTORY_EMBEDDING_MODEL"] = "model"
    first, *_ = cli.json("search", session, "Lagerfeuer", "--hybrid")
    assert first["citation"]["url"] == first["url"] == f"{site.origin}/shop/smoked-souchong"
    assert "campfire" in first["citation"]["text"]
    assert cli.json("search", session, "silver needle", "--hybrid")[0]["title"] == "Silver Needle"
