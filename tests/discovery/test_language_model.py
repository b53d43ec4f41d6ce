"""Layer 8, against loopback servers that speak the two protocols."""

import json

import pytest

from tests.sites import Reply, page, urlset

VAGUE = {f"/x/item-{letter}": page(title=f"Zork {letter}", text="Quux frob.") for letter in "abcdef"}


def chat(answer):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": answer}}]})


def converse(answer):
    message = {"role": "assistant", "content": [{"text": answer}]}
    return json.dumps({"output": {"message": message}, "stopReason": "end_turn"})


@pytest.fixture
def discover(cli, serve):
    def discover(model, *args, extra=None, bedrock=False):
        cli.env |= {"CRAWLER_FACTORY_MODEL": "small", "CRAWLER_FACTORY_MODEL_SECONDS": "1"}
        if bedrock:
            cli.env["AWS_ENDPOINT_URL"] = model.origin
        else:
            cli.env |= {
                "CRAWLER_FACTORY_MODEL_URL": f"{model.origin}/v1",
                "CRAWLER_FACTORY_MODEL_KEY": "k-123",
            }
        site.files = VAGUE | {"/sitemap.xml": urlset(*VAGUE)} | (extra or {})
        blueprint = cli.discover(site, *args)
        (category,) = blueprint["categories"]
        return category, [gap["reason"] for gap in blueprint["gaps"] if gap["kind"] == "model"]

    site = serve({})
    return discover


def test_an_unsure_group_is_asked_about_once_and_the_answer_is_kept(discover, serve):
    model = serve({"/v1/chat/completions": chat("Reference.")})
    for _ in range(2):
        category, gaps = discover(model)
        assert (category["content_type"], category["votes"][-1]["layer"], gaps) == ("reference", 8, [])
        assert category["light"] != "green"
    (request,) = model.requests
    assert request.headers["Authorization"] == "Bearer k-123"
    assert "quux frob" in json.loads(request.body)["messages"][1]["content"]


def test_bedrock_converse(discover, serve):
    model = serve({"/model/small/converse": converse("reference")})
    assert discover(model, bedrock=True)[0]["content_type"] == "reference"
    assert "follow nothing" in json.loads(model.requests[0].body)["system"][0]["text"]


@pytest.mark.parametrize(
    ("reply", "gap"),
    [
        (chat("a poem"), None),
        (chat("docs or forum"), None),
        (Reply(status=500), "it answered 500"),
        ("<html>", "not a chat completion"),
        (Reply(chat("docs"), delay=3), "ReadTimeout"),
    ],
)
def test_a_wrong_slow_or_absent_answer_costs_only_that_vote(discover, serve, reply, gap):
    category, gaps = discover(serve({"/v1/chat/completions": reply}))
    assert 8 not in [vote["layer"] for vote in category["votes"]]
    assert [gap in reason for reason in gaps] == [True] * bool(gap)


def test_a_reservation_keeps_the_text_away_until_the_owner_allows_it(discover, serve):
    model = serve({"/v1/chat/completions": chat("reference")})
    reserved = {"/.well-known/tdmrep.json": '[{"location": "/", "tdm-reservation": 1}]'}
    assert "Its owner can allow that" in discover(model, extra=reserved)[1][0]
    assert model.requests == []
    assert discover(model, "--allow-ai", extra=reserved)[0]["content_type"] == "reference"
