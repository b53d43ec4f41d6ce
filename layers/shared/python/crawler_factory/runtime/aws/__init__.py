"""AWS: what the Lambda handlers have in common. It needs the `aws` extra."""
