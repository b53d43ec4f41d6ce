"""The table on AWS: one DynamoDB table with the string keys `pk` and `sk`."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from crawler_factory.state.ports import Row

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

WRITES_AT_ONCE = 8


class DynamoTable:
    def __init__(self, client: "DynamoDBClient", name: str) -> None:
        self._client = client
        self._name = name

    def get(self, partition: str, key: str) -> Row | None:
        reply = self._client.get_item(TableName=self._name, Key=_key(partition, key), ConsistentRead=True)
        return _row(reply["Item"]) if "Item" in reply else None

    def put(self, partition: str, key: str, value: str, *, replaces: int) -> bool:
        condition: dict[str, Any] = {"ConditionExpression": "attribute_not_exists(pk)"}
        if replaces:
            condition = {
                "ConditionExpression": "version = :expected",
                "ExpressionAttributeValues": {":expected": {"N": str(replaces)}},
            }
        item = _key(partition, key) | {"value": {"S": value}, "version": {"N": str(replaces + 1)}}
        try:
            self._client.put_item(TableName=self._name, Item=item, **condition)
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


def _row(item: Mapping[str, Any]) -> Row:
    return Row(item["sk"]["S"], item["value"]["S"], int(item["version"]["N"]))
