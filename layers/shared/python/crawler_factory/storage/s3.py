"""Blobs on AWS: objects in one S3 bucket."""

from typing import TYPE_CHECKING, Any

from crawler_factory.core.errors import StorageError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class S3Blobs:
    def __init__(self, client: S3Client, bucket: str) -> None:
        self._client = client
        self._bucket = bucket

    def put(self, key: str, data: bytes) -> None:
        self._client.put_object(Bucket=self._bucket, Key=key, Body=data)

    def get(self, key: str, start: int = 0, end: int | None = None) -> bytes | None:
        if start == end:  # S3 ignores an empty range and sends the whole object.
            return b""
        span: dict[str, Any] = {"Range": f"bytes={start}-{end - 1 if end else ''}"} if start or end else {}
        try:
            return self._client.get_object(Bucket=self._bucket, Key=key, **span)["Body"].read()
        except self._client.exceptions.NoSuchKey:
            return None
        except self._client.exceptions.ClientError as error:
            if error.response["Error"]["Code"] == "InvalidRange":  # It starts at the end.
                return b""
            raise

    def keys(self, folder: str) -> list[str]:
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=f"{folder}/", Delimiter="/"
        )
        return [item["Key"].rpartition("/")[2] for page in pages for item in page.get("Contents", [])]

    def delete(self, key: str) -> None:
        self._client.delete_object(Bucket=self._bucket, Key=key)

    def delete_under(self, folder: str) -> None:
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=f"{folder}/"
        )
        for page in pages:  # A page holds 1,000 keys, which is also the most that one call deletes.
            if found := page.get("Contents"):
                answer = self._client.delete_objects(
                    Bucket=self._bucket, Delete={"Objects": [{"Key": item["Key"]} for item in found]}
                )
                for error in answer.get("Errors", []):
                    raise StorageError(error["Key"], error["Message"])
