"""The rules of levels, ranks and records, and of the signed reruns that change them."""
