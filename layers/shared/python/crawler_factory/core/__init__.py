"""Errors, settings and the small models that every layer shares. Import them by module."""
