"""Classify and learn: a task for each section of the site, a task for each group, then the blueprint."""
