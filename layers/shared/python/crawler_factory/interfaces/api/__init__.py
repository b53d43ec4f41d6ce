"""The HTTP API, written once on Powertools. API Gateway serves it on AWS, and `serve` on one machine."""
