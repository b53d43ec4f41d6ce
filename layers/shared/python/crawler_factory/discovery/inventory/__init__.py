"""Merge and group: `plan_merge`, then `merge_partition` for each hash partition, then `finish_merge`."""
