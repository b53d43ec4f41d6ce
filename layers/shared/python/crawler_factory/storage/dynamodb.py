"""The table on AWS: one DynamoDB table with the string keys `pk` and `sk`."""

import secrets
import zlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from crawler_factory.storage.ports import Row

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

WRITES_AT_ONCE = 8
PLAIN_CHARACTERS = 16_000
"""A longer value is compressed: an item holds 400 KB, and a write is charged by the KB."""


class DynamoTable:
    def __init__(self, client: DynamoDBClient, name: str) -> None:
        self._client = client
        self._name = name

    def get(self, partition: str, key: str) -> Row | None:
        reply = self._client.get_item(TableName=self._name, Key=_key(partition, key), ConsistentRead=True)
        return _row(reply["Item"]) if "Item" in reply else None

    def put(self, partition: str, key: str, value: str, *, replaces: int) -> bool:
        # The SDK sends a write again if its reply is lost. It must not then seem to have lost to itself.
        writer = {"S": secrets.token_hex(8)}
        condition = "version = :expected" if replaces else "attribute_not_exists(pk)"
        expected: dict[str, Any] = {":expected": {"N": str(replaces)}} if replaces else {}
        stored = {"value": _packed(value), "version": {"N": str(replaces + 1)}, "writer": writer}
        try:
            self._client.put_item(
                TableName=self._name,
                Item=_key(partition, key) | stored,
                ConditionExpression=f"{condition} OR writer = :writer",
                ExpressionAttributeValues=expected | {":writer": writer},
            )
        except self._client.exceptions.ConditionalCheckFailedException:
            return False
        return True

    def add(self, partition: str, values: Mapping[str, str]) -> dict[str, str]:
        # Batch writes cannot be conditional, so each row is a call of its own.
        def create(key: str) -> Row | None:
            return None if self.put(partition, key, values[key], replaces=0) else self.get(partition, key)

        with ThreadPoolExecutor(WRITES_AT_ONCE) as pool:
            return {row.key: row.value for row in pool.map(create, values) if row}

    def scan(self, partition: str, prefix: str = "", start: str = "") -> Iterator[Row]:
        # DynamoDB refuses an empty string in a key condition, and no key starts with less than a space.
        low, high = max(prefix, start, " "), prefix + "\U0010ffff"
        if low > high:
            return
        pages = self._client.get_paginator("query").paginate(
            TableName=self._name,
            KeyConditionExpression="pk = :pk AND sk BETWEEN :low AND :high",
            ExpressionAttributeValues={":pk": {"S": partition}, ":low": {"S": low}, ":high": {"S": high}},
            ConsistentRead=True,
        )
        for page in pages:
            yield from map(_row, page["Items"])


def _key(partition: str, key: str) -> dict[str, Any]:
    return {"pk": {"S": partition}, "sk": {"S": key}}


def _packed(value: str) -> dict[str, Any]:
    return {"B": zlib.compress(value.encode())} if len(value) > PLAIN_CHARACTERS else {"S": value}


def _row(item: Mapping[str, Any]) -> Row:
    packed = item["value"]
    value = zlib.decompress(packed["B"]).decode() if "B" in packed else packed["S"]
    return Row(item["sk"]["S"], value, int(item["version"]["N"]))
