"""The Ed25519 keys that runners sign with, to and from PEM."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from kernelgraph.domain.canonical import digest_of
from kernelgraph.domain.errors import InputError

_FIELD_PRIME = 2**255 - 19
_ORDER_EIGHT_Y = 0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7
# Anyone can make a signature that verifies under a point of small order.
_SMALL_ORDER_Y = {0, 1, _FIELD_PRIME - 1, _ORDER_EIGHT_Y, _FIELD_PRIME - _ORDER_EIGHT_Y}


def read_public_key(pem: str) -> Ed25519PublicKey:
    if "PRIVATE KEY" in pem:
        raise InputError(
            "this is a private key, which must stay on the runner: make a new pair and give its public key"
        )
    try:
        key = serialization.load_pem_public_key(pem.encode(errors="replace"))
    except (ValueError, UnsupportedAlgorithm):
        raise InputError("not a public key in PEM, which starts with -----BEGIN PUBLIC KEY-----") from None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError("the key must be an Ed25519 key")
    y = int.from_bytes(key.public_bytes_raw(), "little") % 2**255
    if y % _FIELD_PRIME in _SMALL_ORDER_Y:
        raise InputError("this is a weak key, for which anyone can sign")
    return key


def read_private_key(pem: str) -> Ed25519PrivateKey:
    if "PUBLIC KEY" in pem and "PRIVATE KEY" not in pem:
        raise InputError("this is the public key; signing takes the private one")
    try:
        key = serialization.load_pem_private_key(pem.encode(errors="replace"), password=None)
    except TypeError:
        raise InputError("the key is encrypted; give one without a passphrase") from None
    except (ValueError, UnsupportedAlgorithm):
        raise InputError("not a private key in PEM, which starts with -----BEGIN PRIVATE KEY-----") from None
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError("the key must be an Ed25519 key")
    return key


def public_pem(key: Ed25519PublicKey) -> str:
    """The canonical PEM of a public key, so that equal keys are equal text."""
    encoded = key.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    return encoded.decode()


def private_pem(key: Ed25519PrivateKey) -> str:
    encoded = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return encoded.decode()


def key_id(key: Ed25519PublicKey) -> str:
    """The id that in-toto and TUF tools derive for this key; some of them find a signature by it."""
    described = {
        "keytype": "ed25519",
        "scheme": "ed25519",
        "keyval": {"public": key.public_bytes_raw().hex()},
    }
    return digest_of(described).removeprefix("sha256:")
