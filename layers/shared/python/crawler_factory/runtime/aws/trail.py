"""Keeps the audit trail in S3, whose policy can refuse to replace an entry. DynamoDB's cannot."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from crawler_factory.storage import DynamoTable, Row

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient
    from mypy_boto3_s3 import S3Client

FOLDER = "_audit"
"""No tenant's name starts with an underscore."""
READS_AT_ONCE = 32


class TableWithTrailInS3(DynamoTable):
    def __init__(self, dynamodb: DynamoDBClient, table: str, s3: S3Client, bucket: str) -> None:
        super().__init__(dynamodb, table)
        self._s3, self._bucket = s3, bucket

    def add(self, partition: str, values: Mapping[str, str]) -> dict[str, str]:
        if not (folder := _folder_of(partition)):
            return super().add(partition, values)
        held = {}
        for key, value in values.items():
            try:
                self._s3.put_object(Bucket=self._bucket, Key=folder + key, Body=value, IfNoneMatch="*")
            except self._s3.exceptions.ClientError as error:
                if error.response["Error"]["Code"] != "PreconditionFailed":
                    raise
                held[key] = self._entry(folder + key).value
        return held

    def scan(self, partition: str, prefix: str = "", start: str = "") -> Iterator[Row]:
        if not (folder := _folder_of(partition)):
            yield from super().scan(partition, prefix, start)
            return
        pages = self._s3.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket,
            Prefix=folder + prefix,
            StartAfter=folder + start[:-1],
            PaginationConfig={"PageSize": 4 * READS_AT_ONCE},
        )
        for page in pages:
            names = [item["Key"] for item in page.get("Contents", []) if item["Key"] >= folder + start]
            with ThreadPoolExecutor(READS_AT_ONCE) as pool:
                entries = list(pool.map(self._entry, names))
            yield from entries

    def _entry(self, name: str) -> Row:
        body = self._s3.get_object(Bucket=self._bucket, Key=name)["Body"]
        return Row(name.rpartition("/")[2], body.read().decode(), 1)


def _folder_of(partition: str) -> str | None:
    tenant, _, rest = partition.partition("/")
    return f"{FOLDER}/{tenant}/" if rest == "audit" else None
