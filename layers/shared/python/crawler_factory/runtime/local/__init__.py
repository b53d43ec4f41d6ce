"""One machine: SQLite, files and worker processes, in place of DynamoDB, S3 and Step Functions."""
