"""Fits the API's answers into the 6 MB that Lambda returns. Beyond that, API Gateway says only 500."""

import base64
import gzip
import json

from crawler_factory.interfaces.api.errors import Problem
from crawler_factory.runtime.aws.invocation import Payload

COMPRESSED_FROM = 100_000
LARGEST = 6_000_000


def fitted(response: Payload, request: Payload) -> Payload:
    body = response.get("body") or ""
    if len(body) < COMPRESSED_FROM:
        return response
    if "gzip" in request.get("headers", {}).get("accept-encoding", ""):
        raw = base64.b64decode(body) if response.get("isBase64Encoded") else body.encode()
        response = response | {
            "headers": response["headers"] | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"},
            "body": base64.b64encode(gzip.compress(raw, compresslevel=6)).decode(),
            "isBase64Encoded": True,
        }
    if len(json.dumps(response)) <= LARGEST:
        return response
    message = "The answer is over Lambda's 6 MB. Send `Accept-Encoding: gzip`, or ask for less."
    return {
        "statusCode": 409,
        "headers": {"Content-Type": "application/json"},
        "body": Problem(kind="too_large", message=message).model_dump_json(),
    }
