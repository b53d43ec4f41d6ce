"""The short hash that names stored things. Changing it would change every stored format."""

import hashlib


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=10).hexdigest()
