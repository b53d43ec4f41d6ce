"""One child reads many documents, each in a process of its own."""

import pytest

from crawler_factory.sandbox import UnreadableDocumentError, document_as_xhtml
from tests.documents import pdf


@pytest.mark.parametrize(
    ("data", "seconds", "reason"),
    [(b"%PDF-1.4 and no more", 30, "it is broken"), (pdf("A slow one"), 0.000_01, "took over")],
    ids=["broken", "slow"],
)
def test_a_document_that_fails_does_not_harm_the_next(data, seconds, reason):
    with pytest.raises(UnreadableDocumentError, match=reason):
        document_as_xhtml(data, seconds)
    assert "The next document" in document_as_xhtml(pdf("The next document"))
